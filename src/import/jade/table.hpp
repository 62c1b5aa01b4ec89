// Plays the calls on a machine as JADE would, keeping every outcome that the uncertain ones allow.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/diagnostics.hpp"
#include "import/jade/operations.hpp"

namespace fsmcheck::jade {

/// Of each kind of warning or note. A loop could give one at every turn.
constexpr size_t kMaxMessages = 100;

struct Table {
  using Id = uint32_t;

  struct Event {
    std::string name;
    bool isNumber = true;  // Else its value is not known, and may be that of any other event.
  };
  /// For a default transition, and for one whose event is known only at run time. Others index `events`.
  static constexpr Id kDefault = UINT32_MAX, kAnyEvent = UINT32_MAX - 1;

  struct Row {
    const Call* call = nullptr;
    Id state = 0;
  };

  /// One entry of JADE's tables.
  struct Cell {
    std::vector<Row> rows;        // What it may hold.
    const Call* doubt = nullptr;  // If it may hold nothing after all, the call that makes it so.

    bool isSure() const { return !rows.empty() && !doubt; }
  };

  struct State {
    syntax::Name name;
    Cell registered;
    Cell last;
    std::map<Id, Cell> transitions;      // By event.
    std::optional<uint32_t> removalsIn;  // The first sequence that removes anything from it.
  };

  std::deque<State> states;
  absl::flat_hash_map<std::string, Id> ids;
  std::vector<Event> events;
  Cell first;
  std::vector<Row> jumps;

  const State* stateNamed(const std::string& name) const;
};

/// The table points into `behaviour`. Throws an InputError for a state whose name is not known.
Table play(const Behaviour& behaviour, Diagnostics& diagnostics);

}  // namespace fsmcheck::jade
