// Forks and joins, as parallel states.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "import/core/chart.hpp"

namespace fsmcheck::mermaid {

/// An arrow between two states of the chart.
struct Link {
  Chart::Id from = 0;
  Chart::Id to = 0;
  Label label;
  std::string defaultEvent;  // From the states that were drawn, which `to` may no longer be.
  Place place;
  std::vector<Chart::Id> alsoTo;  // In other regions.
};

/// Makes `fork` a parallel state with a region for each arrow out of it, holding the states that only that branch leads
/// to. `entries` are the states that each level starts in. Throws InputError if the branches do not stay apart.
void expandFork(Chart::Id fork, std::vector<Chart::Id>& entries, Chart& chart, std::vector<Link>& links,
                Diagnostics& diagnostics);

/// Makes the regions that have arrows to `join` wait for each other. Says whether any did.
bool expandJoin(Chart::Id join, Chart& chart, std::vector<Link>& links);

}  // namespace fsmcheck::mermaid
