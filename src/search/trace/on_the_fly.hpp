// Answers a TraceGoal with no bound, in a space that is too large to keep as a graph.
#pragma once

#include <optional>

#include "engine/engine.hpp"
#include "space/reduce/reducing.hpp"

namespace fsmcheck::search {

/// Whether one of these variables has endlessly many values.
bool mayBeEndless(const System& system, const std::vector<bool>& kept);

/// Nothing if only the whole graph can tell.
std::optional<Outcome> searchOnTheFly(const System& system, const Goal& goal, Reducing reducing, const Budget& budget,
                                      Headway& headway);

}  // namespace fsmcheck::search
