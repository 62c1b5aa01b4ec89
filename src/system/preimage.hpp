// A firing as terms, and reasoning backwards with those. Proofs rest on it, so the tests hold it to the stepper.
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

/// Calls `visit` with each choice of a move for every part of the action, whether or not it can be enabled.
void forEachFiring(const System& system, uint32_t action, absl::FunctionRef<void(const Firing&)> visit);

/// The moves of a firing as constants. A part's number of moves stands for a listener that has none.
std::vector<Term> picksOf(const System& system, const Firing& firing);

/// There is a pick for each part. One that is a leaf leaves the move open.
Transformer transformerOf(const System& system, const Action& action, std::span<const Term> picks);
Transformer transformerOf(const System& system, const Firing& firing);

/// A step term, over the state and the inputs, for a step that is this firing alone.
Term duringFiring(const System& system, const Action& action, std::span<const Term> picks, const Transformer& firing,
                  Term term);

/// States from which the moves of `step` make a whole step, with no fault, to where `after` holds: with any inputs
/// where those can be eliminated, else with the step's own. Where they would pass a state twice as they settle, the
/// step is theirs with that loop left out.
Term preimage(const System& system, const Step& step, Term after);

}  // namespace fsmcheck
