// The conditions that one search looks out for, compiled.
#pragma once

#include <span>
#include <vector>

#include "space/space.hpp"

namespace fsmcheck::search {

/// The view with the goals' terms too.
View observing(View view, std::span<const ReachGoal> goals);

class Watches {
 public:
  Watches(const System& system, std::span<const ReachGoal> goals, View view);

  /// The index of a goal among those watched, or kNone.
  uint32_t find(const ReachGoal& goal) const;
  size_t size() const { return goals_.size(); }

  Space space;
  Dispatch inStates;                                // Its items are the goals' indices.
  std::vector<std::pair<uint32_t, Entry>> inSteps;  // Only for the goals that have a step term.

 private:
  std::vector<ReachGoal> goals_;
};

}  // namespace fsmcheck::search
