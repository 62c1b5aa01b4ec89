// A transition's domain: the state within which it exits and enters everything, and which it does not exit itself.
#pragma once

#include <vector>

#include "lower/chart/focus.hpp"
#include "lower/chart/history.hpp"

namespace fsmcheck::chart {

/// The root stands for `*`.
uint32_t sourceOf(const model::Model& model, const Chart& chart, uint32_t transition);

/// kNone for a transition with no target.
uint32_t domainOf(const model::Model& model, const Chart& chart, uint32_t transition);

struct Exit {
  uint32_t domain = 0;
  Term when;
};

/// The domain, in cases that exclude each other. There are several only where SCXML or XState goes to a history state
/// from within its parent: they then exit no more than it takes to reach the states that it remembers.
std::vector<Exit> exitsOf(const model::Model& model, const Chart& chart, const Memories& memories, uint32_t transition);

}  // namespace fsmcheck::chart
