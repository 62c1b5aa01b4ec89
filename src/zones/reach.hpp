// Search of the zone graph, in which a zone is dropped if another of its location simulates it.
#pragma once

#include <functional>
#include <optional>

#include "engine/engine.hpp"
#include "zones/automaton.hpp"

namespace fsmcheck::zones {

enum class Order : uint8_t {
  Wide,     // Roughly breadth first, and so that few zones are kept.
  ByDepth,  // Strictly, so that a witness is a shortest one. A bound implies it.
  Deep,
};

struct Quarry {
  /// The values of a location's zone that are looked for. Edges are, where their residual holds.
  std::function<Federation(uint32_t location, const Zone&)> where;
  bool faults = false;
  std::optional<uint64_t> bound;
  Order order = Order::Wide;
  std::function<void(uint32_t location)> onLocation;  // If set, it is given each location that is reached.
};

/// Its `method` counts the zones.
Outcome reach(Automaton& automaton, const Quarry& quarry, search::Effort& effort, Headway& headway);

std::vector<uint32_t> reachedLocations(Automaton& automaton, search::Effort& effort);

}  // namespace fsmcheck::zones
