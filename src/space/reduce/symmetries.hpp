// Symmetry reduction: a state stands for all those that differ from it by permuting the values of symmetric types.
//
// Neighbouring values trade places for as long as that makes the state smaller, in one fixed order of all states. Where
// members do not refer to each other, that sorts them, and gives one state for each orbit. Elsewhere an orbit may keep
// a few, which costs time and no soundness.
#pragma once

#include <span>
#include <vector>

#include "space/space.hpp"

namespace fsmcheck::search {

class Symmetries {
 public:
  /// Of the system's, it takes those under which the space's fields match.
  explicit Symmetries(const Space& space);

  bool isEmpty() const { return swaps_.empty(); }
  /// Permutes a state into the one that stands for it, and adds the swaps that this took to `made`.
  void normalise(Word* state, std::vector<uint32_t>* made = nullptr) const;
  void undo(Word* state, std::span<const uint32_t> made) const;

  uint32_t swapCount() const { return swaps_.size(); }
  /// For each variable, the one that takes what it held.
  std::span<const uint32_t> imageOf(uint32_t swap) const { return swaps_[swap].image; }

 private:
  /// Bits that trade places. The first are the earlier in the order of the variables.
  struct Run {
    Field first;
    Field second;
  };
  /// A variable of a symmetric type, and the one whose value it takes.
  struct Holder {
    Field field;
    Field source;
    bool isRenamed;  // Whether it is of the swap's own type.
  };
  struct Swap {
    int64_t value;  // It trades places with the next.
    std::span<const uint32_t> image;
    std::vector<Run> runs;
    std::vector<Holder> holders;

    Word bitsAfter(const Holder& holder, const Word* state) const;
    bool lowers(const Word* state) const;
    void apply(Word* state) const;
  };

  std::vector<Swap> swaps_;
};

}  // namespace fsmcheck::search
