// Search of the zone graph for a goal that follows conditions through its waits. Its latches then depend on the clocks,
// so they are kept with each zone, and not in the locations.
#pragma once

#include "zones/positions.hpp"
#include "zones/reach.hpp"

namespace fsmcheck::zones {

/// The positions' first group of state terms is what `quarry` is asked about, and the second is where the stopwatch
/// matters, if there is one. Their step terms are the one that is looked for, each latch's and the stopwatch's.
Outcome reachWithPauses(Positions& positions, const Goal& goal, const Quarry& quarry, search::Effort& effort,
                        Headway& headway);

}  // namespace fsmcheck::zones
