// Reads .fsm text into a syntax tree.
#pragma once

#include "base/diagnostics.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

/// Each records every error that it finds in `diagnostics`, then throws them as an InputError.
File parse(const Source& source, Diagnostics& diagnostics);
ExprPtr parseExpression(const Source& source, Diagnostics& diagnostics);

}  // namespace fsmcheck::syntax
