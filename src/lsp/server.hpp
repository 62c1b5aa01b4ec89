// The language server.
#pragma once

#include <cstdio>

namespace fsmcheck::lsp {

/// Serves one editor until it says `exit` or its input ends. Returns whether it said `shutdown` first.
bool serve(std::FILE* input, std::FILE* output);

}  // namespace fsmcheck::lsp
