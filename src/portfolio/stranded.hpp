// Answers a StrandedGoal by asking ReachGoals, for a system that search cannot list.
#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace fsmcheck {

/// It asks for a reachable state that is not yet known to lead to the target, then whether that state does. If so,
/// every state from which the same moves lead there is added to what is known, and it asks again.
std::unique_ptr<Engine> makeStrandedReduction(const System& system, SolveOptions options);

}  // namespace fsmcheck
