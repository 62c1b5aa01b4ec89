// Gives each `unknown` of a model its values.
#pragma once

#include <map>

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

/// Call it once every action is there. It does nothing to a model with no free choice.
void addFreeChoices(const model::Model& model, System& system);

/// For each unknown in a guard, by slot: whether the source of a transition that reads it is active. Where none is, the
/// slot is false.
std::map<uint32_t, Term> whereConsulted(const model::Model& model);

/// An effect after which settling chooses the unknowns in guards afresh. `system` is the model's own.
Effect chooseAfresh(const model::Model& model, const System& system);

}  // namespace fsmcheck::chart
