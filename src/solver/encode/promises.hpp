// A TraceGoal's promises as registers.
#pragma once

#include <vector>

#include "solver/encode/loops.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

struct Monitor {
  std::vector<Term> owed;  // A register for each promise.
  Term keeps;              // A step term: it does what is owed.
  Term ends;               // A state term: a finite trace may stop here.
  Term faithful;           // A state term: no promise has been broken.
  std::vector<LoopDemand> demands;
};

struct MonitorOptions {
  /// Whether a run goes on after breaking a promise, as it must where any fault is a witness.
  bool outlives = false;
  /// Whether more may be owed than is asked for. That makes no false witness, and lets a loop close sooner.
  bool owesFreely = false;
};

/// `lift` must give the Promise leaf i as `promisedNext[i]`.
Monitor watchPromises(RelationBuilder& builder, const TraceGoal& goal, const std::vector<Term>& promisedNext,
                      Lifter& lift, MonitorOptions options);

}  // namespace fsmcheck
