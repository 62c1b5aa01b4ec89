// Adds a model's statecharts and free choices to the system that its flat machines make.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

/// Throws InputError unless settling a start is sure not to fault.
void addCharts(const model::Model& model, System& system);

}  // namespace fsmcheck::chart
