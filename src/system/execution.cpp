#include "system/execution.hpp"

#include <algorithm>

namespace fsmcheck {

Number defaultValue(Term leaf) {
  const auto& [low, high] = leaf.range();
  if (low && *low > 0) return *low;
  return high && *high < 0 ? *high : 0;
}

Number Firing::valueOf(Term input) const {
  for (const auto& [index, value] : inputs) {
    if (index == input.index()) return value;
  }
  return defaultValue(input);
}

size_t Execution::length() const {
  return std::count_if(steps.begin(), steps.end(), [](const Step& step) { return !step.isPause(); });
}

}  // namespace fsmcheck
