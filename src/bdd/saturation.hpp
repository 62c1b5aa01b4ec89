// Saturation (Ciardo, Lüttgen and Siminiceanu, 2001): the rules that touch only the lowest variables are run to a fixed
// point first, and a higher rule fires only on what is closed under all below it. The diagrams on the way are far
// smaller than those of a breadth-first search.
#pragma once

#include "bdd/diagrams.hpp"

namespace fsmcheck::bdds {

/// Every state that the groups lead to from `start`. They are in order from the root down.
bdd saturate(const bdd& start, std::span<const Group> groups);

}  // namespace fsmcheck::bdds
