// Reasoning backwards over a step whose moves are known. A proof of `possibly` rests on it, so the tests hold it to
// the stepper.
#pragma once

#include "system/execution.hpp"
#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

/// What a firing's moves do, over the state and the inputs.
struct Transformer {
  Term enabled;
  Term faults;
  TermMap<Term> values;  // By State leaf, for the variables that it may change.
};

Transformer transformerOf(const System& system, const Firing& firing);

/// States from which the moves of `step` make a whole step, with no fault, to where `after` holds: with any inputs
/// where those can be eliminated, else with the step's own. Where they would pass a state twice as they settle, the
/// step is theirs with that loop left out.
Term preimage(const System& system, const Step& step, Term after);

}  // namespace fsmcheck
