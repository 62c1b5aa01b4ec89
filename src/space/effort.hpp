// What a search may spend.
#pragma once

#include <cstdint>

#include "base/budget.hpp"

namespace fsmcheck::search {

/// Work on a wide state counts as one more step for each so many of its words or variables.
inline constexpr uint64_t kWordsPerStep = 16;

/// A budget, and perhaps a number of steps to look at, which unlike time is the same each run.
struct Effort {
  const Budget* budget = nullptr;
  uint64_t steps = UINT64_MAX;

  /// Throws Undecided once it is used up.
  void spend(uint64_t count);
  bool isUnlimited() const { return steps > UINT64_MAX / 2; }

  /// Whether its containers grow by doubling, so that it must stop well short of the memory limit.
  bool doubles = true;
  uint64_t unchecked = 0;  // Steps since the budget was last looked at.
  uint64_t unweighed = 0;  // And since the memory was.
};

}  // namespace fsmcheck::search
