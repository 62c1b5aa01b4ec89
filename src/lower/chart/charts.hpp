// Adds a model's statecharts to the system that its flat machines make.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

void addCharts(const model::Model& model, System& system);

}  // namespace fsmcheck::chart
