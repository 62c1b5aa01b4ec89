// Lets a goal see what a start does as it settles.
#pragma once

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

/// A system whose only step leads from the initial values to a settled start of `system`. It takes the transitions and
/// enters the states that the start does.
System startAsStep(const System& system);

/// The start of `system` that a path of that one step stands for.
Path startOf(const System& system, const Path& asStep);

}  // namespace fsmcheck::chart
