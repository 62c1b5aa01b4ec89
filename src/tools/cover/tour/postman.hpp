// The shortest set of walks that takes every edge: the directed postman's tour (Edmonds and Johnson, 1973).
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "tools/cover/tour/network.hpp"

namespace fsmcheck::search {

/// It is the shortest there is, except that on a very large network it may settle for a few percent more. Throws
/// Undecided if it would not fit in memory.
std::vector<Walk> postmanTour(const Network& network, const ShortestWalks& shortest, const Budget& budget);

}  // namespace fsmcheck::search
