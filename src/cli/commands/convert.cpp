// fsmcheck convert: a spec as .fsm, or a query's constraints as SMT-LIB.
#include "fsmcheck/convert.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/budget.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/overwriting.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kConvertedFile{"-o,--output", "F.fsm", "The file to write: .fsm, .smt2, or - to print .fsm",
                                Option::Times::Once};
constexpr Option kQueryToWrite{"--query", "QUERY", "For .smt2: a query's name, or a formula to find an instance of"};

Question questionToWrite(const Spec& spec, const Arguments& arguments) {
  if (arguments.has(kQueryToWrite)) return questionFor(spec, arguments.text(kQueryToWrite), QueryKind::Run);
  const std::vector<Question> declared = spec.questions();
  if (declared.size() <= 1) return declared.empty() ? Question{"trace"} : declared.front();
  throw InputError(fmt::format("{} has several queries: {}", spec.path(), report::joined(queryNames(spec))),
                   "name one with --query");
}

Exit convert(const Arguments& arguments) {
  const std::string path = arguments.text(kConvertedFile);
  const bool isSmtLib = absl::EndsWithIgnoreCase(path, ".smt2");
  if (!isSmtLib && !absl::EndsWithIgnoreCase(path, ".fsm") && path != "-") {
    refuse(kConvertedFile, "a file that ends in .fsm or .smt2", path);
  }
  if (!isSmtLib && (arguments.has(kQueryToWrite) || arguments.has(kSteps))) {
    throw InputError("--query and --steps are for .smt2 output only");
  }
  const Spec spec = loadSpec(arguments);
  showFromLoading(spec, Diagnostic::Severity::Note);
  if (!isSmtLib) checkConvertedPath(spec, path);
  replaceFile(path, Budget(solveOptions(arguments)).enforce([&] {
    return isSmtLib ? toSmtLib(spec, adjusted(questionToWrite(spec, arguments), arguments)) : toFsm(spec);
  }));
  return Exit::Ok;
}

}  // namespace

Command convertCommand() {
  return {"convert",
          "Write any format as .fsm, or a query's constraints as .smt2",
          {{"Arguments", {kFile, kConvertedFile, kQueryToWrite, kSteps}}, loadGroup(), limitGroup()},
          {"convert agent.dot -o lifecycle.fsm", "convert flipflop.fsm -o off.smt2 --query AlwaysOff"},
          convert};
}

}  // namespace fsmcheck::cli
