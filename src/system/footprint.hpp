// What a move reads and writes. Moves whose footprints do not meet can be taken in either order.
#pragma once

#include <cstdint>
#include <vector>

#include "system/firing.hpp"

namespace fsmcheck {

/// Indices of variables, each list in order. The part's control variable is among them if the move has a source or a
/// target.
struct Footprint {
  std::vector<uint32_t> reads;
  std::vector<uint32_t> writes;      // Those that it may assign.
  std::vector<uint32_t> overwrites;  // Those that it is sure to.
};

Footprint footprintOf(const System& system, const Part& part, const Move& move);

}  // namespace fsmcheck
