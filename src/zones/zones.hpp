// The engine for systems that track time.
#pragma once

#include <functional>
#include <memory>

#include "engine/engine.hpp"

namespace fsmcheck {

/// Answers a goal of a system that has no clocks. Throws Undecided.
using UntimedSolver = std::function<Outcome(const System&, const Goal&, const Budget&)>;

class ZoneEngine : public Engine {
 public:
  const char* name() const final { return "zones"; }
  /// Gives up after about `steps` steps.
  virtual Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) = 0;
};

/// How many states can be reached, apart from their clocks. Throws Undecided.
uint64_t countLocations(const System& system, const Budget& budget);

std::unique_ptr<ZoneEngine> makeZoneEngine(const System& system, UntimedSolver solveUntimed);
/// It looks depth first for a witness that lies deep, and gives up after a while.
std::unique_ptr<ZoneEngine> makeDeepZoneEngine(const System& system);

}  // namespace fsmcheck
