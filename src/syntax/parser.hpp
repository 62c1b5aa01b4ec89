// Reads .fsm text into a syntax tree.
#pragma once

#include "base/diagnostics.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

/// Each records every error that it finds in `diagnostics`, then throws them as an InputError.
File parse(const Source& source, Diagnostics& diagnostics);
/// The transitions of each machine stay in its Table, except in a family or a `for`, which reads them many times.
File parseOutline(const Source& source, Diagnostics& diagnostics);
ExprPtr parseExpression(const Source& source, Diagnostics& diagnostics);

/// Reads a comparison again, with the word that it starts with as a prefix operator. Throws InputError.
ExprPtr parseAsPrefixed(const Expr& comparison);

}  // namespace fsmcheck::syntax
