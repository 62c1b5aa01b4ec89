// States that are known to be reachable, stored by column so that a box is tested against 64 of them at a time.
#pragma once

#include <optional>
#include <vector>

#include "prove/backward/ways.hpp"

namespace fsmcheck::backward {

class Samples {
 public:
  explicit Samples(const Boxes& boxes, size_t variables);

  void add(const Point& point);
  /// A sample within the box, if there is one.
  std::optional<Point> within(const Box& box) const;
  /// A box that holds this one and, like it, no sample, with as few sides and as many values as are found.
  Box widen(Box box) const;

 private:
  static constexpr size_t kNowhere = SIZE_MAX;

  size_t find(const Box& box) const;
  /// Tries each way to add `more` of the box's sides, from `first` on, to `part`.
  bool findEmptyPart(const Box& box, size_t first, size_t more, Box& part) const;

  const Boxes& boxes_;
  std::vector<uint32_t> firstColumn_;  // By variable, and one past the last.
  std::vector<uint64_t> bits_;         // For each 64 samples, a word for each value of each variable.
  size_t size_ = 0;
};

}  // namespace fsmcheck::backward
