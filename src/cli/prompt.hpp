// The prompt of `sim`.
#pragma once

#include <string>

#include "fsmcheck/sim.hpp"

namespace fsmcheck::cli {

/// Obeys the lines of standard input. `trace`, unless it is empty, is loaded first, and that may throw InputError.
void runPrompt(const Spec& spec, const std::string& trace, bool tracksTime);

/// That an event was not taken, why, and which could be.
std::string refusalText(const Simulation& simulation, Simulation::Outcome outcome, const std::string& event);

}  // namespace fsmcheck::cli
