// A lasso of a sliced or reduced system is a run of the whole one, but its loop need not close there.
#pragma once

#include <optional>

#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck::search {

/// Goes round the loop until it closes on every variable. If that is not soon, one that closes on all that matters will
/// do. A path with no loop is given back as it is.
std::optional<Path> closed(const System& system, const Goal& goal, Path path);

}  // namespace fsmcheck::search
