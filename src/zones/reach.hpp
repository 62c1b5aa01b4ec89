// Search of the zone graph, in which a zone is dropped if another of its location simulates it.
#pragma once

#include <functional>
#include <optional>

#include "engine/engine.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {

struct Quarry {
  /// The values of a location's zone that are looked for. Edges are, where their residual holds.
  std::function<Federation(uint32_t location, const Zone&)> where;
  bool faults = false;
  std::optional<uint64_t> bound;
  /// Whether to go strictly by depth, so that a witness is a shortest one. A bound implies it.
  bool byDepth = false;
  std::function<void(uint32_t location)> onLocation;  // If set, it is given each location that is reached.
};

/// Its `method` counts the zones.
Outcome reach(Automaton& automaton, const Quarry& quarry, search::Effort& effort, Headway& headway);

}  // namespace fsmcheck::zones
