// Reasoning backwards over one firing.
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

/// States from which the firing's moves lead, with no fault, to where `after` holds: with any inputs where those can be
/// eliminated, else with the firing's own.
Term preimage(const System& system, const Firing& firing, Term after);

}  // namespace fsmcheck
