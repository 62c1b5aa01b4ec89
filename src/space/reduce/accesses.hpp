// What each rule of a space reads and changes, and which machines take part in it.
#pragma once

#include <optional>
#include <vector>

#include "space/space.hpp"

namespace fsmcheck::search {

struct Change {
  uint32_t variable = 0;
  std::optional<int64_t> from;  // Where the rule is known to need, and to give, just one value.
  std::optional<int64_t> to;
  int direction = 0;  // 1 if it always raises the variable, and -1 if it always lowers it.
};

struct Access {
  /// A bit for each process that takes part: a machine or, where there are over 64, some neighbouring ones. A share of
  /// a compound has none.
  Word processes = 0;
  std::vector<uint32_t> reads;
  std::vector<Change> changes;
};

/// By rule. The space must be for a long search.
std::vector<Access> accessesOf(const Space& space);

inline Word lowestBit(Word bits) { return bits & (~bits + 1); }

/// The process of each machine, as a bit.
class Processes {
 public:
  explicit Processes(const System& system);
  Word of(uint32_t machine) const { return Word{1} << (machine == kNone ? 0 : uint64_t{machine}) * count_ / machines_; }
  uint32_t count() const { return count_; }

 private:
  uint64_t machines_ = 1;
  uint32_t count_;
};

}  // namespace fsmcheck::search
