// fsmcheck run: one query and its trace.
#include "cli/answers.hpp"

namespace fsmcheck::cli {

Command runCommand() {
  std::vector<OptionGroup> groups = oneQueryGroups(kQuery);
  groups.insert(groups.begin() + 1, {"Several instances", {kInstances, kSeed}});
  return {"run",
          "Answer one query, or find an instance of a formula, and show the trace",
          std::move(groups),
          {"run trace --steps 10 flipflop.fsm", "run 'eventually OFF' flipflop.fsm",
           "run trace flipflop.fsm --count 3 --seed 7"},
          [](const Arguments& arguments) {
            return answerOne(arguments, arguments.text(kQuery), QueryKind::Run, {arguments, Answers::Traces::All});
          }};
}

}  // namespace fsmcheck::cli
