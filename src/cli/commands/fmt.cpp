// fsmcheck fmt: rewrites specs in one style.
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "fsmcheck/format.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kPathsToFormat{"PATH", "", "A .fsm file, a folder to search for them, or - to format standard input",
                                Option::Times::AtLeastOnce};
constexpr Option kOnlyCheck{"--check", "", "Change nothing: list the files that would change, and exit with 1 if any"};

Exit formatOne(const std::string& path, bool onlyChecks, const Budget& budget) {
  if (path != "-" && !absl::EndsWithIgnoreCase(path, ".fsm"))
    throw InputError(fmt::format("{} is not a .fsm file", path));
  const std::string text = readFile(path == "-" ? "/dev/stdin" : path);
  budget.check();
  const std::string result = budget.enforce([&] { return formatted(text, path); });
  if (onlyChecks) {
    if (result != text) print(report::printable(path) + '\n');
    return result == text ? Exit::Ok : Exit::Failed;
  }
  if (result != text || path == "-") replaceFile(path, result);
  return Exit::Ok;
}

Exit formatAll(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all(kPathsToFormat);
  const Budget budget(solveOptions(arguments));
  Exit exit = Exit::Ok;
  for (const std::string& path : paths == std::vector<std::string>{"-"} ? paths : findSpecsUnder(paths)) {
    try {
      exit = worse(exit, formatOne(path, arguments.has(kOnlyCheck), budget));
    } catch (const InputError& error) {
      show(error.diagnostics());
      exit = Exit::BadInput;
    }
  }
  return exit;
}

}  // namespace

Command fmtCommand() {
  return {"fmt",
          "Rewrite specs in one style, with transitions in aligned columns",
          {{"Arguments", {kPathsToFormat, kOnlyCheck}}, limitGroup()},
          {"fmt specs/", "fmt --check ."},
          formatAll};
}

}  // namespace fsmcheck::cli
