// Runs of a system: as an engine proposes them, and as the exact stepper has carried them out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/source.hpp"
#include "term/term.hpp"

namespace fsmcheck {

/// A value for each of the system's variables.
using State = std::vector<Number>;

/// Everything that is chosen in one firing of an action.
struct Firing {
  /// In place of an action: no step, but a wait in which a condition that a goal follows changes. See waits.hpp.
  static constexpr uint32_t kPause = UINT32_MAX;

  uint32_t action = 0;
  std::vector<uint32_t> moves;  // For each part, an index into its moves, or kNone for a listener that has none.
  /// Values of Input leaves, by index. One that is left out has its `defaultValue`.
  std::vector<std::pair<uint32_t, Number>> inputs;
  Number wait;  // The time that passes first. It is 0 for an internal action.
  Number held;  // Of a pause: a part of its wait, after which that condition has not changed yet.

  bool isPause() const { return action == kPause; }
  Number valueOf(Term input) const;
};

/// The value of a leaf's range that is nearest to 0.
Number defaultValue(Term leaf);

/// An engine's claim, not yet trusted.
struct Path {
  State start;                  // Before settling.
  std::vector<Firing> firings;  // Internal ones too, those that settle the start first.
  std::optional<size_t> loop;   // The position, counted in steps, that the last state equals, apart from clocks.
  Number lastWait;              // The time that passes after the last firing.
};

struct Fault {
  Place place;
  std::string message;
};

/// A `Transfer` that has happened.
struct Transferred {
  uint32_t message = 0;
  uint32_t machine = 0;
  bool isSend = false;
  bool isVoid = false;
  std::vector<Number> values;
};

struct Step {
  std::vector<Firing> firings;        // The visible one, then the internal ones.
  uint32_t event = 0;                 // kNone if it is silent.
  std::vector<uint32_t> machines;     // Those that take part.
  std::vector<uint32_t> transitions;  // In the order taken.
  std::vector<uint32_t> entries;      // The signals of the states that it enters, and of its messages.
  std::vector<uint32_t> outputs;      // In the order given, each once.
  State after;                        // Meaningless if it faults.
  std::optional<Fault> fault;
  std::vector<Transferred> transfers;  // In order.

  Number wait() const { return firings.empty() ? 0 : firings.front().wait; }
  bool isPause() const { return !firings.empty() && firings.front().isPause(); }
  /// How long after the position that it leaves was reached a goal reads that.
  Number held() const { return isPause() ? firings.front().held : wait(); }
};

struct System;

struct Execution {
  State start;  // Settled.
  std::vector<Step> steps;
  std::optional<size_t> loop;
  State unsettledStart;          // Where it is known how the start came about:
  std::vector<Firing> settling;  // the internal firings that led from there.
  Number lastWait;
  const System* timed = nullptr;  // The system, if it tracks time.

  /// The number of steps, without pauses.
  size_t length() const;
  bool faults() const { return !steps.empty() && steps.back().fault; }
  /// As the position is reached, before its wait.
  const State& state(size_t position) const { return position == 0 ? start : steps[position - 1].after; }
};

}  // namespace fsmcheck
