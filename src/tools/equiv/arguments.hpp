// Which arguments of an event to try on two sets of states. Arguments with few values take them all. One that is only
// compared takes a value on each side of every comparison that either spec makes, which misses nothing. One that is
// stored and has many values is sampled, and then a search can find a difference but prove nothing.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tools/equiv/side.hpp"

namespace fsmcheck::equiv {

using Arguments = std::vector<std::vector<Number>>;

/// Every combination, if there are at most `most`.
std::optional<Arguments> everyCombination(const Alphabet::Event& event, uint64_t most);

/// Clears `isExact` if some behaviour may be missed.
Arguments argumentsToTry(const Alphabet& alphabet, uint32_t event, const std::array<Side, 2>& sides,
                         std::array<uint32_t, 2> sets, bool& isExact);

}  // namespace fsmcheck::equiv
