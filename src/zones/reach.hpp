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
  /// The values of a location's zone that are looked for, given the residual of its first group of state terms. Edges
  /// are, where their residual holds.
  std::function<Federation(uint32_t location, const Zone&, const Residual&)> where;
  bool faults = false;
  std::optional<uint64_t> bound;
  Order order = Order::Wide;
  bool isSymmetric = false;                           // Whether the system's symmetries leave it as it is.
  std::function<void(uint32_t location)> onLocation;  // If set, it is given each location that is reached.
};

Outcome reach(Automaton& automaton, const Quarry& quarry, search::Effort& effort, Headway& headway);

/// Of a search that has kept so many zones, and that has seen every run if it `isWhole`. Throws Undecided.
Outcome withNoWitness(const Automaton& automaton, bool isWhole, uint64_t zones);
/// Charges for a new zone that has been compared with so many others.
void spendOnVisit(search::Effort& effort, const Zone& zone, uint64_t comparisons);

std::vector<uint32_t> reachedLocations(Automaton& automaton, search::Effort& effort);

}  // namespace fsmcheck::zones
