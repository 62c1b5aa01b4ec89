// How far each state of a large machine is from the goal, going by its diagram alone.
//
// A frame of an unrolling need only keep the states that can still reach the goal in time. Constant folding has already
// dropped those that the start cannot reach by then, and in a large table few states survive both.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/pulse.hpp"
#include "solver/relation.hpp"

namespace fsmcheck {

class Distances {
 public:
  static constexpr uint64_t kNever = UINT64_MAX;

  Distances(const Relation& relation, const Budget& budget);

  /// No run to something bad has fewer steps.
  uint64_t fromStart() const { return fromStart_; }
  /// The greatest distance other than kNever.
  uint64_t farthest() const { return farthest_; }
  /// The registers that cannot hold where something bad is to come within `steps`.
  std::vector<uint32_t> beyond(uint64_t steps) const;

 private:
  void measure(const Relation& relation, const std::vector<uint32_t>& oneHot, Pulse& pulse);

  std::vector<uint64_t> distances_;  // By register.
  uint64_t fromStart_ = 0;
  uint64_t farthest_ = 0;
};

}  // namespace fsmcheck
