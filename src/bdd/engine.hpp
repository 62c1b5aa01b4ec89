// Reachability with binary decision diagrams, which hold a set of states in space that follows its regularity and not
// its size. That suits machines that count one another, and puzzles.
#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace fsmcheck {

/// It suits a ReachGoal or a StrandedGoal of a finite system with no internal actions. Its witnesses are the shortest.
std::unique_ptr<Engine> makeBddEngine(const System& system);

}  // namespace fsmcheck
