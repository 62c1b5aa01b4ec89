// What time adds to a system: committed states, timeouts, and the clocks' invariants and urgency.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Whether time can change a verdict of a query that does not speak of it.
bool needsTime(const model::Model& model);

/// The shorter timeout that is sure to leave this one's state first, so that it never strikes. Null if there is none.
const model::Timeout* preemptorOf(const model::Model& model, const System& system, const model::Timeout& timeout);

/// Call it once every action is there, and before free choices are added. Without `tracksTime`, the system gains no
/// clock: only what holds of committed states and timeouts at any speed.
void addTime(const model::Model& model, bool tracksTime, System& system);

/// Throws InputError if no start of the finished system keeps the invariants.
void requireStartWithinInvariants(const model::Model& model, const System& system);

}  // namespace fsmcheck
