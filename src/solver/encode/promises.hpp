// A TraceGoal's promises as registers.
#pragma once

#include <optional>
#include <vector>

#include "solver/encode/loops.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

struct Monitor {
  Term keeps;     // A step term: it does what is owed.
  Term ends;      // A state term: a finite trace may stop here.
  Term faithful;  // A state term: no promise has been broken.
  std::vector<LoopDemand> demands;
};

/// `lift` must give the Promise leaf i as `promisedNext[i]`. With `outlives`, a run goes on after breaking a promise,
/// as it must where any fault is a witness.
Monitor watchPromises(RelationBuilder& builder, const TraceGoal& goal, const std::vector<Term>& promisedNext,
                      Lifter& lift, bool outlives);

}  // namespace fsmcheck
