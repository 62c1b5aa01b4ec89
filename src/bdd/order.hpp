// The order of a diagram's variables, on which its size depends more than on anything else.
#pragma once

#include <vector>

#include "bdd/rules.hpp"

namespace fsmcheck::bdds {

/// The leaves of the state and every rule's unknowns, from the root down.
std::vector<Term> orderOf(const Rules& rules);

}  // namespace fsmcheck::bdds
