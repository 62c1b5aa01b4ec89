// fsmcheck diff: what has changed in the behaviour of machines, between two versions or since a git revision.
#include "report/diff.hpp"

#include "cli/options.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kVersions{"PATH", "", "The old and the new file or folder; with --base, where to look",
                           Option::Times::Any};
constexpr Option kBase{"--base", "REV", "Compare the checkout with this git revision"};
constexpr Option kMarkdown{"--markdown", "", "Print Markdown, for a comment on a pull request"};

Exit exitOfDiff(MachineDiff::Status status) {
  if (status == MachineDiff::Status::Unreadable) return Exit::BadInput;
  if (status == MachineDiff::Status::Unknown) return Exit::Undecided;
  return report::isChange(status) ? Exit::Failed : Exit::Ok;
}

Exit diffVersions(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all(kVersions);
  if (!arguments.has(kBase) && paths.size() != 2) {
    throw InputError("diff needs two versions to compare", "give OLD and NEW, or --base REV");
  }
  if (arguments.has(kJson) && arguments.has(kMarkdown)) throw InputError("--json and --markdown exclude each other");
  const LoadOptions load = loadOptions(arguments);
  const SolveOptions options = solveOptions(arguments);
  const std::vector<MachineDiff> machines = arguments.has(kBase)
                                                ? diffWithRevision(arguments.text(kBase), paths, load, options)
                                                : diff(paths[0], paths[1], load, options);
  print(arguments.has(kJson)       ? report::diffJson(machines)
        : arguments.has(kMarkdown) ? report::diffMarkdown(machines)
                                   : report::diffText(machines, outputStyle()));
  Exit exit = Exit::Ok;
  for (const MachineDiff& machine : machines) exit = worse(exit, exitOfDiff(machine.status));
  return exit;
}

}  // namespace

Command diffCommand() {
  return {"diff",
          "Show what has changed in the behaviour of machines, with the shortest word that shows it",
          {{"Arguments", {kVersions, kBase, kJson, kMarkdown}}, loadGroup(), solveGroup()},
          {"diff old/door.ts new/door.ts", "diff --base origin/main src --markdown"},
          diffVersions};
}

}  // namespace fsmcheck::cli
