// The list of commands. Each is a function in a file of its own under commands/.
#include "cli/command.hpp"

// clang-format off
#define FSMCHECK_COMMANDS(COMMAND) \
  COMMAND(runCommand)              \
  COMMAND(assertCommand)           \
  COMMAND(reachCommand)            \
  COMMAND(checkCommand)            \
  COMMAND(infoCommand)             \
  COMMAND(simCommand)              \
  COMMAND(equivCommand)            \
  COMMAND(diffCommand)             \
  COMMAND(coverCommand)            \
  COMMAND(replayCommand)           \
  COMMAND(pathsCommand)            \
  COMMAND(lintCommand)             \
  COMMAND(drawCommand)             \
  COMMAND(convertCommand)          \
  COMMAND(genCommand)              \
  COMMAND(fmtCommand)              \
  COMMAND(lspCommand)              \
  COMMAND(completionCommand)       \
  COMMAND(manualCommand)
// clang-format on

namespace fsmcheck::cli {

#define FSMCHECK_DECLARE(function) Command function();
FSMCHECK_COMMANDS(FSMCHECK_DECLARE)

const std::vector<Command>& commands() {
#define FSMCHECK_CALL(function) function(),
  static const std::vector<Command> all = {FSMCHECK_COMMANDS(FSMCHECK_CALL)};
  return all;
}

}  // namespace fsmcheck::cli
