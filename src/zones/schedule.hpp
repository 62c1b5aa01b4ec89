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
  uint32_t place = kNone;  // Of the edge among its location's; kNone for a pause.
  /// If set, gives those of a zone's values at which the wait may end.
  std::function<Federation(const Zone&)> atEnd;
  /// It is no position, but leads to the instant at which the next begins, and takes time only after a pause. `atEnd`
  /// is given the values before that time has passed.
  bool isLeadIn = false;
};

/// The run, with the roundest times that it can have and among those the earliest. Time passes in its loop if it can.
Path schedule(Automaton& automaton, std::span<const Leg> legs, std::optional<size_t> loop, const Budget& budget);

}  // namespace fsmcheck::zones
