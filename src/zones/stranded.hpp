// The clock values from which a target is out of reach, by a backward search among the locations that can be reached.
#pragma once

#include "engine/engine.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {

/// By location, where there are any. The automaton's second group of state terms is the target. With `timePassing`,
/// that one unit of time passes counts as a target too, and the automaton must keep its spare clock.
absl::flat_hash_map<uint32_t, Federation> strandedValues(Automaton& automaton, bool timePassing,
                                                         search::Effort& effort);

}  // namespace fsmcheck::zones
