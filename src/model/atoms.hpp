// Conditions on machines' states as terms, an event's arguments, and ranges in messages.
#pragma once

#include <cstdint>
#include <string>

#include "model/model.hpp"

namespace fsmcheck::model {

Term isIn(const Model& model, uint32_t machine, uint32_t state);
/// Whether a step enters the state, even if it only passes through. A transition back to its source enters it again.
Term enters(const Model& model, uint32_t machine, uint32_t state);
/// Whether the machine takes part in a step.
Term moves(const Model& model, uint32_t machine);
Term isTerminal(const Model& model, uint32_t machine);
Term isAccepting(const Model& model, uint32_t machine);
/// Whether every machine is in a state that is terminal or accepting, so that stopping here is no deadlock.
Term stoppingAllowed(const Model& model);

/// The leaves of its parameters.
std::vector<Term> scalarsOf(const Event& event);
/// Its arguments, as they are declared.
std::vector<Field> argumentsOf(const Event& event);

/// The greater of two numbers, or the lesser.
inline Term extremeOf(Term a, Term b, bool greater) { return ite(greater ? lessEqual(b, a) : lessEqual(a, b), a, b); }

/// `0..3`. The range is bounded.
std::string describe(const Interval& range);

}  // namespace fsmcheck::model
