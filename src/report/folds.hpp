// Finds the stretches of a trace that only repeat the steps before them.
#pragma once

#include <cstddef>
#include <vector>

#include "fsmcheck/trace.hpp"

namespace fsmcheck::report {

/// Steps are numbered from 1, as a table shows them.
struct Fold {
  size_t first = 0;
  size_t rounds = 0;
  size_t period = 0;  // Each round is the same as this many steps before `first`.

  size_t last() const { return first + rounds * period - 1; }
};

/// In order. Each leaves its first round and its last in sight, and hides no step that anything else speaks of.
std::vector<Fold> foldsOf(const Trace& trace);

}  // namespace fsmcheck::report
