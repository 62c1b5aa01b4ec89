// Recognises two specs that differ only in names, comments and layout, which is the usual case in a pull request.
#pragma once

#include "tools/equiv/alphabet.hpp"

namespace fsmcheck::equiv {

/// Whether the two have the same variables, actions and untranslated code, in the same order. They then behave alike
/// however many states they have.
bool areIdentical(const Alphabet& alphabet);

}  // namespace fsmcheck::equiv
