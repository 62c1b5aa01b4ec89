// Turns a blocked cube into a strong lemma. The literals that have been of least use are dropped first, and a state
// that stands in the way is itself blocked (Hassan, Bradley and Somenzi, "Better Generalization in IC3", 2013).
#pragma once

#include "prove/ic3/frames.hpp"

namespace fsmcheck {

/// Straight after `frames.isEntered(cube, level)` said no: blocks a larger cube at that level or above, which it gives.
/// Only if `thorough` does it block the states in its way, which is dear and pays where blocking has stalled.
size_t learn(Frames& frames, const Cube& cube, size_t level, bool thorough);

}  // namespace fsmcheck
