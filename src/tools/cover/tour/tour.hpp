// Few and short walks that between them pick up every mark that is wanted.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "tools/cover/tour/network.hpp"

namespace fsmcheck::search {

/// `wanted` has an entry for each mark; one that no edge carries is passed over. Each walk ends in an edge that brings
/// a new mark. Throws Undecided if they would not fit in memory.
std::vector<Walk> tour(const Network& network, const std::vector<bool>& wanted, const Budget& budget);

}  // namespace fsmcheck::search
