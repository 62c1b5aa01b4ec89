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

std::vector<Case> casesOf(const std::string& spec, const Lint& lint) {
  std::vector<Case> cases;
  const auto add = [&](const Finding& finding, Outcome outcome) {
    const Location& at = finding.diagnostic.location;
    cases.push_back({outcome, spec, fmt::format("{} at {}:{}", finding.rule, at.line, at.column), finding.rule, at,
                     finding.diagnostic.message, evidenceText(finding, spec, {}), finding.trace});
  };
  for (const Finding& finding : lint.findings) add(finding, Outcome::Failed);
  for (const Finding& finding : lint.undecided) add(finding, Outcome::Undecided);
  if (cases.empty()) cases.push_back({Outcome::Passed, spec, "lint", "lint", {spec}});
  return cases;
}

}  // namespace fsmcheck::report
