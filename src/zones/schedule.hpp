// Exact times for a run of the automaton.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "zones/automaton.hpp"

namespace fsmcheck::zones {

/// A position of a run: a wait in a location, and then, unless it is the last, an edge.
struct Leg {
  uint32_t location = 0;
  std::optional<Edge> edge;
  uint32_t place = kNone;        // Of the edge among its location's; kNone for a pause.
  std::vector<Limit> onArrival;  // What the clocks must be as the wait begins.
  /// If set, gives those of a zone's values at which the wait may end.
  std::function<Federation(const Zone&)> atEnd;
};

/// The run, with the roundest times that it can have and among those the earliest. Time passes in its loop if it can.
Path schedule(Automaton& automaton, std::span<const Leg> legs, std::optional<size_t> loop, const Budget& budget);

}  // namespace fsmcheck::zones
