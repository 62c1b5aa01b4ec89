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
  bool suits(const Goal& /*goal*/) const final { return true; }
  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) final {
    return search(goal, budget, headway, UINT64_MAX);
  }
  /// Gives up after about `steps` steps.
  virtual Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) = 0;
};

std::unique_ptr<ZoneEngine> makeZoneEngine(const System& system, UntimedSolver solveUntimed);

}  // namespace fsmcheck
