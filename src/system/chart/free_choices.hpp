// Gives each `unknown` of a model its values.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

/// Call it once every action is there. It does nothing to a model with no free choice.
void addFreeChoices(const model::Model& model, System& system);

}  // namespace fsmcheck::chart
