// fsmcheck lint: design faults, each with its trace or proof.
#include "fsmcheck/lint.hpp"

#include "cli/ci.hpp"
#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "report/lint.hpp"

namespace fsmcheck::cli {
namespace {

Spec loadOrReport(const Arguments& arguments) {
  try {
    return loadSpec(arguments);
  } catch (const InputError& error) {
    writeCiReports(arguments, std::vector{report::caseOf(arguments.text(kFile), error)});
    throw;
  }
}

Exit lintSpec(const Arguments& arguments) {
  const SolveOptions options = surveyOptions(arguments);
  const Spec spec = loadOrReport(arguments);
  const Lint found = lint(spec, options);
  print(arguments.has(kJson) ? report::lintJson(found) : report::lintText(found, spec.path(), outputStyle()));
  if (wantsCiReports(arguments)) writeCiReports(arguments, report::casesOf(spec.path(), found));
  return !found.findings.empty() ? Exit::Failed : found.undecided.empty() ? Exit::Ok : Exit::Undecided;
}

}  // namespace

Command lintCommand() {
  return {"lint",
          "Find design faults, each with its trace or proof",
          {{"Arguments", {kFile, kJson}}, ciGroup(), loadGroup(), solveGroup()},
          {"lint philosophers.fsm", "lint agent.dot --sarif lint.sarif"},
          lintSpec};
}

}  // namespace fsmcheck::cli
