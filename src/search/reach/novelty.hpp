// Whether a state shows something new: a value that no earlier state gave a variable, or failing that a new pair of
// values. Preferring such states crosses plateaus where the distance to the goal says nothing (Lipovetzky and Geffner's
// best-first width search).
#pragma once

#include <cstdint>
#include <vector>

#include "space/space.hpp"

namespace fsmcheck::search {

class Novelty {
 public:
  static constexpr unsigned kNothingNew = 3;

  explicit Novelty(const Space& space);

  /// 1 for a new value, 2 for a new pair, else kNothingNew. It looks only at what differs from `parent`, if there is
  /// one.
  unsigned rate(const Word* state, const Word* parent);

 private:
  Word coarse(const Field& field, Word bits) const;
  bool isNew(Word feature);

  const Numbers& numbers_;
  std::vector<Field> fields_;
  std::vector<Word> features_;
  std::vector<bool> seen_;  // By hash: a collision only makes a state seem less new.
};

}  // namespace fsmcheck::search
