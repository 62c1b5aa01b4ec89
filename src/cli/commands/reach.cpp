// fsmcheck reach: the shortest way to a condition.
#include "cli/answers.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kCondition{"CONDITION", "", "A state, a condition, or the name of a query", Option::Times::Once};

Exit reach(const Arguments& arguments) {
  Answers answers(arguments, Answers::Traces::All);
  answers.options().shortest = true;
  return answerOne(arguments, arguments.text(kCondition), QueryKind::Reach, std::move(answers));
}

}  // namespace

Command reachCommand() {
  return {"reach",
          "Find the shortest way to a state or condition",
          oneQueryGroups(kCondition),
          {"reach classified_complex triage.fsm", "reach deadlock philosophers.fsm -D N=2..5"},
          reach};
}

}  // namespace fsmcheck::cli
