// What a goal can tell of the instants within a wait.
//
// Where it follows a condition that changes as time passes, a wait pauses at each change, and each pause leads to a new
// position. So whatever it follows has one value for as long as a position lasts.
#pragma once

#include <vector>

#include "system/execution.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

/// The signal that a pause gives. It gives no other.
inline Term pausing(Terms& store) { return store.leaf(Role::Output, UINT32_MAX); }

/// Whether its value may change as time passes.
bool changesInWait(Term term);

/// Whether a witness depends on the instants within its waits, and not only on those at which they end. A TraceGoal's
/// promises are not looked at.
bool followsWaits(const Goal& goal);

/// What makes a wait pause.
struct Followed {
  std::vector<ClockLimit> thresholds;  // A clock comes to one's bound, or passes it.
  std::vector<Term> enabled;           // One of these Enabled atoms turns false.
};
Followed followedBy(const Goal& goal);

/// Whether the execution, which tracks time and does not fault, pauses just where the goal has it do so.
bool pausesRightly(const Goal& goal, const Execution& execution);

}  // namespace fsmcheck
