// The engines for a system that tracks time. Each hands an untimed question to a portfolio of its own.
#pragma once

#include <memory>

#include "zones/zones.hpp"

namespace fsmcheck {

std::unique_ptr<ZoneEngine> makeZoneSearch(const System& system, const SolveOptions& options);
/// The solvers, on clocks that are real variables.
std::unique_ptr<Engine> makeDenseSolver(const System& system, const SolveOptions& options);

}  // namespace fsmcheck
