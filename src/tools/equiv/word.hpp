// Replays a word on both specs with the exact stepper, which is the judge of whether it tells them apart.
#pragma once

#include "base/budget.hpp"
#include "tools/equiv/finding.hpp"

namespace fsmcheck::equiv {

/// True if the word tells them apart or leads one into a fault, and then `comparison` says how.
bool confirm(const Alphabet& alphabet, const Suspect& suspect, const Budget& budget, Comparison& comparison);

/// Puts the word on which two runs part, and the runs, into `comparison`. False if that is not what it asks about.
bool describeParting(const Alphabet& alphabet, const std::array<Execution, 2>& runs, Comparison& comparison);

}  // namespace fsmcheck::equiv
