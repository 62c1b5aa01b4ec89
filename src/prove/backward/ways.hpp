// Every way in which a system with small variables can step, with its moves and inputs fixed, ready to be followed
// forwards from a state or backwards from a box.
#pragma once

#include <cstdint>
#include <vector>

#include "base/budget.hpp"
#include "prove/backward/boxes.hpp"
#include "system/execution.hpp"

namespace fsmcheck::backward {

/// For each variable, the index of its value.
using Point = std::vector<uint8_t>;

bool contains(const Box& box, const Point& point);

class Ways {
 public:
  /// Throws Undecided if there are too many. Variables that are not `relevant` are left alone.
  Ways(const System& system, const std::vector<bool>& relevant, Boxes& boxes, const Budget& budget);

  uint32_t size() const { return ways_.size(); }
  /// The states from which some step faults.
  const std::vector<Box>& faulty() const { return faulty_; }
  /// The ways that can change one of the box's variables.
  std::vector<uint32_t> into(const Box& box) const;
  /// The states from which the way leads into the box.
  std::vector<Box> before(uint32_t way, const Box& box);

  bool isEnabled(uint32_t way, const Point& point) const;
  Point after(uint32_t way, const Point& point) const;

 private:
  struct Way {
    std::vector<Box> enabled;                       // And free of faults.
    std::vector<std::pair<uint32_t, Term>> writes;  // By variable.
  };

  void add(const Firing& firing);

  const System& system_;
  const std::vector<bool>& relevant_;
  Boxes& boxes_;
  const Budget& budget_;
  size_t tried_ = 0;
  std::vector<Way> ways_;
  std::vector<Box> faulty_;
  std::vector<std::vector<uint32_t>> writers_;  // By variable.
  absl::flat_hash_map<std::tuple<Term, uint32_t, Values>, const std::vector<Box>*> sources_;
};

}  // namespace fsmcheck::backward
