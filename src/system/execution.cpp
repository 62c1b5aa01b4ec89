#include "system/execution.hpp"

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

}  // namespace fsmcheck
