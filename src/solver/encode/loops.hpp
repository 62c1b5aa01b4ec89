// Fair infinite traces as something to reach.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/encode/relation_builder.hpp"

namespace fsmcheck {

struct Loop {
  Term done;     // A state term: the witness is complete.
  Term entered;  // A step term: the loop has begun with this step or before.
};

/// Guesses a state, and is done on coming back to it with every demand met on the way (Biere, Artho and Schuppan,
/// "Liveness Checking as Safety Checking", 2002). The state is the first `registers` registers.
Loop closeLoop(RelationBuilder& builder, size_t registers, const std::vector<LoopDemand>& demands);

/// Is done once every demand has been met `laps` times over. Where that is impossible no fair infinite trace exists,
/// even among infinitely many states (Claessen and Sörensson, "A Liveness Checking Algorithm that Counts", 2012).
Loop countLaps(RelationBuilder& builder, uint32_t laps, const std::vector<LoopDemand>& demands);

}  // namespace fsmcheck
