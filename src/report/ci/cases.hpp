// Answers and findings in the one shape that JUnit, SARIF and GitHub's annotations are written from.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fsmcheck/lint.hpp"
#include "fsmcheck/mutate.hpp"
#include "report/answer.hpp"

namespace fsmcheck::report {

struct Case {
  enum class Outcome : uint8_t {
    Passed,
    Failed,
    Undecided,
    Warned,  // A finding that does not fail the gate.
    Unread,  // The spec has errors.
    Remark,  // Worth a look, but it fails nothing.
  };
  Outcome outcome = Outcome::Passed;
  std::string spec;
  std::string name;
  std::string rule;
  Location location;
  std::string message;  // One line.
  std::string details;  // Printable lines.
  std::optional<Trace> trace;
  double seconds = 0;

  /// Whether CI should show it as a warning rather than as an error or a note.
  bool isWarning() const { return outcome == Outcome::Undecided || outcome == Outcome::Warned; }
};

Case caseOf(const Answer& answer);
Case caseOf(const std::string& spec, const Mutant& mutant);
Case caseOf(const std::string& spec, const InputError& error);
/// A machine with nothing to report gives one that has passed.
std::vector<Case> casesOf(const CodebaseLint& found);

std::string junitText(std::span<const Case> cases);
/// SARIF 2.1.0, with each trace as a code flow.
std::string sarifText(std::span<const Case> cases);
/// A workflow command for each case that has not passed.
std::string githubText(std::span<const Case> cases);

}  // namespace fsmcheck::report
