// Dense time. In a system that tracks it, some variables are clocks, and a step is a wait and then a firing.
//
// A wait adds one amount, perhaps 0, to every clock. It must leave the invariants true, and must be 0 in an urgent
// state. A step that leads to where an invariant is false is no step, though one that faults still is. Enabled, which
// is not eliminated in such a system, asks for a step now or after some wait.
#pragma once

#include <optional>
#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"
#include "term/clocks.hpp"

namespace fsmcheck {

struct Clock {
  uint32_t variable = 0;
  Term matters;  // Where this is false, the clock is assigned before it is next read. It reads no clock.
};

struct ClockInvariant {
  Term when;  // It reads no clock.
  ClockLimit limit;
  uint32_t control = kNone;  // If set, `when` says just that this control variable is `source`.
  uint32_t source = kNone;
};

struct Timing {
  std::vector<Clock> clocks;  // The last is the time since the start, which nothing reads or assigns.
  std::vector<ClockInvariant> invariants;
  Term urgent;  // It reads no clock.

  uint32_t now() const { return clocks.back().variable; }
  /// The invariants as one condition on the state.
  Term invariant() const;
};

/// The state after a wait, whether or not that is allowed.
State advanced(const System& system, State state, const Number& wait);
bool allowsWait(const System& system, const State& state, const Number& wait);
bool keepsInvariants(const System& system, const State& state);
bool agreeApartFromClocks(const System& system, const State& a, const State& b);

/// Allowed waits, in order from 0: each after which some comparison of a clock changes, one between each two of those,
/// and one after the last.
std::vector<Number> tellingWaits(const System& system, const State& state);

/// Every step from `state` after each of those waits.
std::vector<Step> timedStepsFrom(const System& system, const State& state);

/// `term` with each Enabled replaced by its value in `state`.
Term withEnabledAt(const System& system, Term term, const State& state);

}  // namespace fsmcheck
