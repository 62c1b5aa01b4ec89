// Proves a ReachGoal out of reach with no list of what lossy fifos hold, which grows exponentially with their capacity.
//
// A state of this search leaves those channels out, and has one summary for each that covers every way to get there.
// Its steps are the system's own, taken with the channels empty or with one message to receive. That misses none: a
// guard sees no more than the oldest message, and a send that finds room may be lost just as one that finds none is.
// A summary may allow too much, so where the goal seems within reach the search gives up.
#pragma once

#include <memory>

#include "search/engines.hpp"

namespace fsmcheck {

std::unique_ptr<SearchEngine> makeLossyFifoSearch(const System& system);

}  // namespace fsmcheck
