// fsmcheck lsp: the language server.
#include "cli/command.hpp"
#include "lsp/server.hpp"

namespace fsmcheck::cli {

Command lspCommand() {
  constexpr Option kStdio{"--stdio", "",
                          "Talk on standard input and output, as it does anyway; some editors pass this"};
  return {"lsp",
          "Serve an editor: errors, verdicts and navigation as you type",
          {{"Options", {kStdio}}},
          {"lsp"},
          [](const Arguments&) { return lsp::serve(stdin, stdout) ? Exit::Ok : Exit::Failed; },
          /*serves=*/true};
}

}  // namespace fsmcheck::cli
