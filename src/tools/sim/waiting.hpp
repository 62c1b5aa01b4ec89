// Time in a simulation, whose states have one value for each clock.
#pragma once

#include <span>
#include <vector>

#include "tools/runs/run_layer.hpp"

namespace fsmcheck {

/// Adds to `after` where the runs are once `length` has passed. `during` holds the silent steps on the way, which are
/// tried at the instants that the spec's comparisons tell apart. If one sets a clock at a free instant, that misses
/// runs.
void letTimePass(const System& system, const EventSteps& steps, std::span<const RunEnd* const> from,
                 const Number& length, bool withSilentSteps, RunLayer& during, RunLayer& after);

/// Each step that is possible now or later, with the first wait that allows it.
std::vector<Step> soonestSteps(const System& system, const State& state);

}  // namespace fsmcheck
