// Compares two specs by a breadth-first search over pairs of sets of states.
#pragma once

#include "base/budget.hpp"
#include "tools/equiv/finding.hpp"

namespace fsmcheck::equiv {

/// It gives up after about `steps` steps, unless both are plain tables, which no other way compares faster.
Finding searchPairs(const Alphabet& alphabet, const Budget& budget, uint64_t steps = UINT64_MAX);

}  // namespace fsmcheck::equiv
