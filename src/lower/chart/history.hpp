// What a statechart's history states remember, in hidden variables.
#pragma once

#include <map>

#include "model/chart.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

struct Memory {
  /// 0 for nothing. Else 1 more than the position of the parent's child (shallow) or leaf (deep) that was active.
  Term value;
  std::map<uint32_t, Term> regions;  // For a deep history, the value of each region within the parent that has a slot.
  /// Whether it can be read while the parent is active. If not, entering clears it, so that it splits no states.
  bool readWhileActive = false;
};

/// By history state. One that nothing enters has no memory.
using Memories = std::map<uint32_t, Memory>;

Memories addMemories(const model::Model& model, const model::Machine& machine, System& system);

/// Whether a history's `value` says that `state`, which lies within the parent and in its region, was active.
Term remembers(const model::Chart& chart, uint32_t history, Term value, uint32_t state);

}  // namespace fsmcheck::chart
