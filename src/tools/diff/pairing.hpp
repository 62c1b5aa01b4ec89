// Tells which of the things that have gone came back under another name.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace fsmcheck::diffs {

/// What is known of a thing apart from its name, in any order.
using Features = std::vector<std::string>;

/// Pairs of an index into each list, the most alike first. The two of a pair share at least half their features.
std::vector<std::pair<size_t, size_t>> pairByLikeness(std::vector<Features> gone, std::vector<Features> come);

}  // namespace fsmcheck::diffs
