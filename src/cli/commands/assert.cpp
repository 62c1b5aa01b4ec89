// fsmcheck assert: one query as a gate.
#include "cli/answers.hpp"

namespace fsmcheck::cli {

Command assertCommand() {
  return {
      "assert",
      "Answer one query, or check a formula: one line if it passes, the trace if it fails",
      oneQueryGroups(kQuery),
      {"assert AlwaysOn --expect 0", "assert 'always (RESET implies next OFF)' flipflop.fsm"},
      [](const Arguments& arguments) {
        return answerOne(arguments, arguments.text(kQuery), QueryKind::Check, {arguments, Answers::Traces::OfFailures});
      }};
}

}  // namespace fsmcheck::cli
