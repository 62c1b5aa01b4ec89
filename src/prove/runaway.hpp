// Spotting a step that never settles, which would take a thousand layers of a relation to show.
#pragma once

#include <optional>

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Carries on the path's last, unsettled step with whatever can fire first. Gives the longer path if that faults.
std::optional<Path> runAway(const System& system, Path path);

}  // namespace fsmcheck
