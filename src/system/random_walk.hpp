// The random choices of a walk with the exact stepper. A seed gives the same walk with every standard library.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

class RandomWalk {
 public:
  explicit RandomWalk(const System& system, uint64_t seed = std::mt19937_64::default_seed)
      : system_(system), random_(seed) {}

  int64_t below(size_t count) { return static_cast<int64_t>(random_() % count); }
  template <class T>
  T pick(std::vector<T> items) {
    return std::move(items[below(items.size())]);
  }
  /// One of the values that cut the leaf's range into equal parts. An open range is taken to be as long as that.
  Number valueOf(Term leaf, int64_t parts);
  /// One of all the steps from the state, unless the trace ends there.
  std::optional<Step> step(const State& state);
  /// A step of some action, with arguments from the ends and the middle of their ranges. This is far quicker, but may
  /// find none where there is one.
  std::optional<Step> quickStep(const State& state);

 private:
  const System& system_;
  std::mt19937_64 random_;
};

}  // namespace fsmcheck
