// Decides which state each name in a diagram means, and which composite state holds it.
#pragma once

#include <vector>

#include "import/core/chart.hpp"
#include "import/mermaid/diagram.hpp"

namespace fsmcheck::mermaid {

struct Layout {
  std::vector<Chart::Id> states;      // By mention.
  std::vector<Chart::Id> containers;  // By scope: a composite state, a region, or kTop.
};

/// Adds the diagram's states and regions to the chart.
Layout layOut(const Diagram& diagram, Chart& chart, Diagnostics& diagnostics);

}  // namespace fsmcheck::mermaid
