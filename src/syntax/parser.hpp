// Reads .fsm text into a syntax tree.
#pragma once

#include "base/diagnostics.hpp"
#include "syntax/token_tree.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

/// Each records every error that it finds in `diagnostics`, then throws them as an InputError.
File parse(const Source& source, Diagnostics& diagnostics);
/// The transitions of each machine stay in its Table, except in a family or a `for`, which reads them many times.
File parseOutline(const Source& source, Diagnostics& diagnostics);
ExprPtr parseExpression(const Source& source, Diagnostics& diagnostics);

/// As `parseOutline`, for text that is being edited: an item with an error is left out, and the rest is returned. It
/// throws only when `diagnostics` does.
File parseRecovering(const Source& source, Diagnostics& diagnostics, TokenTree& written);

/// Reads a comparison again, with the word that it starts with as a prefix operator. Throws InputError.
ExprPtr parseAsPrefixed(const Expr& comparison);

}  // namespace fsmcheck::syntax
