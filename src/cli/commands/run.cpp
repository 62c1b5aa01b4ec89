// fsmcheck run: one query and its trace.
#include "cli/answers.hpp"

namespace fsmcheck::cli {

Command runCommand() {
  return {"run",
          "Answer one query, or find an instance of a formula, and show the trace",
          oneQueryGroups(kQuery),
          {"run trace --steps 10 flipflop.fsm", "run 'eventually OFF' flipflop.fsm"},
          [](const Arguments& arguments) {
            return answerOne(arguments, arguments.text(kQuery), QueryKind::Run, {arguments, Answers::Traces::All});
          }};
}

}  // namespace fsmcheck::cli
