#include "report/ci/cases.hpp"

#include <fmt/core.h>

#include "report/equiv.hpp"
#include "report/lint.hpp"
#include "report/mutants.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"
#include "report/why_not.hpp"

namespace fsmcheck::report {

using Outcome = Case::Outcome;

Case caseOf(const Answer& answer) {
  const Result& result = answer.result;
  const std::string name = result.name + sweepSuffix(answer.sweep);
  Case made{Outcome::Passed, answer.file, name, nameOf(result.kind), result.location};
  made.message = fmt::format("{}: {}", name, verdictText(result));
  made.seconds = result.seconds;
  if (result.ok) return made;
  made.outcome = statusOf(result) == Status::Failed ? Outcome::Failed : Outcome::Undecided;
  made.trace = result.trace;
  if (result.trace) made.details = traceText(*result.trace, answer.file, {});
  if (result.comparison) made.details = comparisonDetails(*result.comparison, {});
  if (answer.whyNot) made.details = whyNotText(*answer.whyNot, answer.file, {});
  return made;
}

Case caseOf(const std::string& spec, const Mutant& mutant) {
  return {Outcome::Remark,    spec,
          "unnoticed change", "unnoticed-change",
          mutant.location,    "no query notices this change: " + changeText(mutant)};
}

Case caseOf(const std::string& spec, const InputError& error) {
  const Diagnostic& first = error.diagnostics().front();
  Case made{Outcome::Unread, spec, "reading the spec", "bad-input", first.location, first.message};
  if (made.location.file.empty()) made.location.file = spec;
  for (const Diagnostic& each : error.diagnostics()) made.details += diagnosticText(each, {});
  return made;
}

std::vector<Case> casesOf(const CodebaseLint& found) {
  std::vector<Case> cases;
  for (const LintedMachine& machine : found.machines) {
    const std::string& file = machine.file;
    const size_t first = cases.size();
    const auto add = [&](const Finding& finding, Outcome ifFailing) {
      const Location& at = finding.diagnostic.location;
      const std::string& hint = finding.diagnostic.hint;
      cases.push_back({finding.fails ? ifFailing : Outcome::Warned, file,
                       fmt::format("{} at {}:{}", finding.rule, at.line, at.column), finding.rule, at,
                       (finding.sure ? "" : "possible: ") + finding.diagnostic.message,
                       (hint.empty() ? "" : "  hint: " + printable(hint) + '\n') + evidenceText(finding, file, {}),
                       finding.trace});
    };
    if (!machine.errors.empty()) cases.push_back(caseOf(file, InputError(machine.errors)));
    for (const Finding& finding : machine.lint.findings) add(finding, Outcome::Failed);
    for (const Finding& finding : machine.lint.undecided) add(finding, Outcome::Undecided);
    if (cases.size() == first) cases.push_back({Outcome::Passed, file, "lint", "lint", {file}});
    cases[first].seconds = machine.seconds;
  }
  return cases;
}

}  // namespace fsmcheck::report
