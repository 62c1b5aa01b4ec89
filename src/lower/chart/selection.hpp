// Which transitions a statechart takes in one micro-step, as conditions on the state before it.
#pragma once

#include <vector>

#include <absl/container/flat_hash_map.h>

#include "lower/chart/domain.hpp"

namespace fsmcheck::chart {

/// The transitions that one occasion may trigger, by source and in document order.
struct Contenders {
  enum class Occasion : uint8_t { Event, Eventless, Silent };
  using BySource = absl::flat_hash_map<uint32_t, std::vector<uint32_t>>;

  Occasion occasion = Occasion::Event;
  BySource first;
  BySource fallback;  // The `else` transitions under Rules::Tiers.

  bool empty() const { return first.empty() && fallback.empty(); }
  /// In order.
  std::vector<uint32_t> transitions() const;
};

struct Taken {
  uint32_t transition = 0;
  Term when;
  std::vector<Exit> exits;  // Each `when` implies the transition's.
};

struct Selection {
  std::vector<Taken> taken;
  /// If so, all whose conditions hold are taken in one micro-step. If not, any one of them is.
  bool together = false;
  std::vector<Mark> actions;  // The transitions, in the order in which their actions run. One may stand several times.
  std::vector<Term> choices;  // Inputs that pick among a state's enabled transitions, where several are taken together.
  Term any;                   // Whether there is one to take. It reads no choice.
  std::vector<Hazard> hazards;  // Of the guards that are consulted.
};

Selection selectTransitions(const Focus& focus, const Memories& memories, const Contenders& contenders, System& system);

}  // namespace fsmcheck::chart
