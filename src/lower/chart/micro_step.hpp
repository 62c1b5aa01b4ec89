// One micro-step of a statechart as an effect: exits, then the transitions' actions, then entries.
#pragma once

#include <span>
#include <vector>

#include "lower/chart/selection.hpp"

namespace fsmcheck::chart {

struct Outcome {
  Effect effect;                  // It assigns the regions' slots too, and marks no transitions.
  std::vector<Mark> raised;       // Events, in order.
  std::vector<uint32_t> entered;  // The states that may be.
  Term finished;                  // Whether the machine has stopped after it.
  Term idle;                      // Whether it assigns nothing and leaves the same states active.
};

/// Takes the transitions at once. `actions` is as in a Selection. New inputs are numbered from `inputCount`.
Outcome takeTransitions(const Focus& focus, const Memories& memories, std::span<const Taken> taken,
                        std::span<const Mark> actions, uint32_t& inputCount);

/// Takes one transition, whose own condition is taken for granted.
Outcome takeTransition(const Focus& focus, const Memories& memories, uint32_t transition, uint32_t& inputCount);

/// Enters the states from nowhere.
Outcome start(const Focus& focus, const Memories& memories, std::span<const uint32_t> states, uint32_t& inputCount);

}  // namespace fsmcheck::chart
