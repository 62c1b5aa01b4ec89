// From a statechart's syntax to the shape of its tree: nodes, regions and the values that stand for them.
#pragma once

#include <vector>

#include "model/chart.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::model {

/// Whether the machine uses anything that a flat one lacks.
bool isStatechart(const syntax::Machine& machine);

struct ChartLayout {
  static constexpr uint32_t kMaxDepth = 256;

  Chart chart;                                     // With no slots, names or actions yet.
  std::vector<const syntax::State*> declarations;  // By node, but for the root.
};

/// Throws InputError if the states cannot nest as they do.
ChartLayout layOut(const std::vector<syntax::State>& states);

}  // namespace fsmcheck::model
