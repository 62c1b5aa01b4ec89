// What a goal can tell of the instants within a wait.
#pragma once

#include "system/goal.hpp"

namespace fsmcheck {

/// Whether its value may change as time passes.
bool changesInWait(Term term);

/// Whether a witness depends on the instants within its waits, and not only on those at which they end. A TraceGoal's
/// promises are not looked at.
bool followsWaits(const Goal& goal);

}  // namespace fsmcheck
