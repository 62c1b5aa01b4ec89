// fsmcheck lint: design faults, each with its trace or proof.
#include "fsmcheck/lint.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/ci.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/overwriting.hpp"
#include "cli/watchdog.hpp"
#include "report/lint.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kLinted{"PATH", "", "A file, or a folder to search for machines; by default this folder",
                         Option::Times::Any};
constexpr Option kAllowEmpty{"--allow-empty", "",
                             "Take named files as a search would, and pass if there is no machine"};
constexpr Option kConfig{"--config", "FILE", "In place of the nearest fsmcheck.json above each file"};
constexpr Option kRule{"--rule", "RULE=LEVEL", "Set a rule to off, warn or error", Option::Times::Any};
constexpr Option kFailOn{"--fail-on", "sure|possible", "Which findings fail; by default only the sure ones"};
constexpr Option kBaseline{"--baseline", "FILE", "Leave out the findings that this file records"};
constexpr Option kWriteBaseline{"--write-baseline", "F.json", "Record today's findings there, and pass"};

LintOptions lintOptions(const Arguments& arguments) {
  if (arguments.has(kBaseline) && arguments.has(kWriteBaseline))
    throw InputError("--baseline and --write-baseline do not go together", "--write-baseline records every finding");
  LintOptions options{.load = loadOptions(arguments),
                      .config = arguments.text(kConfig),
                      .baseline = arguments.text(kBaseline),
                      .failOnPossible = arguments.text(kFailOn) == "possible",
                      .searchesFiles = arguments.has(kAllowEmpty)};
  for (const std::string& text : arguments.list(kRule)) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) refuse(kRule, "RULE=LEVEL, as in deadlock=warn", text);
    options.rules[text.substr(0, equals)] = ruleLevel(text.substr(0, equals), text.substr(equals + 1));
  }
  return options;
}

CodebaseLint lintOrReport(const std::vector<std::string>& paths, const Arguments& arguments) {
  const LintOptions options = lintOptions(arguments);
  const SolveOptions solving = solveOptions(arguments);
  // Else the reports of an earlier run would pass for these.
  const auto reportUndecided = [&](const std::string& reason) {
    report::Case open = report::caseOf(paths.front(), InputError(reason));
    open.outcome = report::Case::Outcome::Undecided;
    open.rule = "undecided";
    writeCiReports(arguments, std::vector{std::move(open)});
    return Exit::Undecided;
  };
  try {
    const LastWords lastWords(reportUndecided);
    CodebaseLint found = lintCodebase(paths, options, solving);
    if (!found.machines.empty() || found.unvisited > 0 || arguments.has(kAllowEmpty)) return found;
    throw InputError(fmt::format("there is no machine in {}", report::joined(paths)),
                     "a search leaves out what .gitignore does; --allow-empty makes this a pass");
  } catch (const InputError& error) {
    writeCiReports(arguments, std::vector{report::caseOf(paths.front(), error)});
    throw;
  } catch (const Undecided& reason) {
    reportUndecided(reason.what());
    throw;
  }
}

Exit exitOfLint(const CodebaseLint& found, bool isRecorded) {
  Exit exit = found.unvisited > 0 ? Exit::Undecided : Exit::Ok;
  for (const LintedMachine& machine : found.machines) {
    if (!machine.errors.empty()) exit = Exit::BadInput;
    if (isRecorded) continue;
    if (std::ranges::any_of(machine.lint.findings, &Finding::fails)) exit = worse(exit, Exit::Failed);
    if (std::ranges::any_of(machine.lint.undecided, &Finding::fails)) exit = worse(exit, Exit::Undecided);
  }
  return exit;
}

void writeBaseline(const CodebaseLint& found, const std::string& path) {
  if (found.unvisited == 0) return replaceFile(path, baselineText(found, path));
  show(Diagnostic::Severity::Warning, fmt::format("{} is not written, since some machines had no turn", path));
}

Exit lintPaths(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.has(kLinted) ? arguments.all(kLinted) : std::vector<std::string>{"."};
  for (std::string& path : paths) path = findFile(path);
  // Held here so that the process can leave without taking a large spec apart.
  static CodebaseLint found;
  found = lintOrReport(paths, arguments);
  protectFiles(found.filesRead);
  for (const LintedMachine& machine : found.machines) {
    show(machine.warnings);
    show(machine.errors);
  }
  const auto hasErrors = [](const LintedMachine& machine) { return !machine.errors.empty(); };
  if (found.machines.empty() || !std::ranges::all_of(found.machines, hasErrors))
    print(arguments.has(kJson) ? report::lintJson(found) : report::lintText(found, outputStyle()));
  if (wantsCiReports(arguments)) writeCiReports(arguments, report::casesOf(found));
  if (arguments.has(kWriteBaseline)) writeBaseline(found, arguments.text(kWriteBaseline));
  return exitOfLint(found, arguments.has(kWriteBaseline));
}

}  // namespace

Command lintCommand() {
  return {"lint",
          "Find design faults, each with its trace or proof",
          {{"Arguments", {kLinted, kJson, kAllowEmpty}},
           {"What fails", {kFailOn, kRule, kConfig, kBaseline, kWriteBaseline}},
           ciGroup(),
           loadGroup(),
           solveGroup()},
          {"lint philosophers.fsm", "lint agent.dot --sarif lint.sarif", "lint src --write-baseline known.json",
           "lint src --baseline known.json"},
          lintPaths};
}

}  // namespace fsmcheck::cli
