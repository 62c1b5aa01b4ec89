// What run, assert, reach and check share: asking, showing each answer as it comes, and the exit code.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "report/answer.hpp"
#include "report/ci/cases.hpp"
#include "report/mutants.hpp"

namespace fsmcheck::cli {

class Answers {
 public:
  enum class Traces : uint8_t { All, OfFailures };

  Answers(const Arguments& arguments, Traces traces);

  SolveOptions& options() { return options_; }
  const std::vector<report::Answer>& all() const { return all_; }

  /// Prints a line unless the output is JSON.
  void say(const std::string& line) const;
  /// Asks with the call's bound and expectation. `suffix` follows each name in the text. Where an expected
  /// trace does not exist, it says why.
  void ask(const Spec& spec, const report::Sweep& sweep, std::vector<Question> questions,
           const std::string& suffix = {});
  /// Shows the changes to the spec that the questions do not notice.
  void mutate(const Spec& spec, const report::Sweep& sweep, std::vector<Question> questions);
  /// Makes unknown the questions that `ask` has not come to the end of.
  void abandon(const std::string& reason);
  std::vector<report::Case> cases() const;
  /// Writes the JSON, the certificate and the tests, if they are asked for.
  Exit finish() const;

 private:
  void chooseForVitest(const Spec& spec);
  void writeVitestTests() const;
  void writeCertificate(const std::string& path) const;

  const Arguments& arguments_;
  Traces traces_;
  SolveOptions options_;
  std::vector<report::Answer> all_;
  std::deque<report::Answer> pending_;
  std::vector<report::Mutation> mutations_;
  std::optional<Spec> driven_;  // The one that Vitest tests are written for.
};

constexpr Option kQuery{"QUERY", "", "The name of one of the spec's queries, or a formula", Option::Times::Once};
constexpr Option kFileOfQuery{"FILE", "", "The spec; by default the one here or in specs/ that has the query"};
constexpr Option kInstances{"--count", "K", "Show K different instances, or all if there are fewer"};
constexpr Option kSeed{"--seed", "S", "Choose the instances at random; the same number gives the same ones"};

/// The options of a command that answers one query, which `subject` gives.
std::vector<OptionGroup> oneQueryGroups(const Option& subject);

/// Answers `text` for each value of a sweep. A formula is asked as a query of that kind.
Exit answerOne(const Arguments& arguments, const std::string& text, QueryKind kind, Answers answers);

}  // namespace fsmcheck::cli
