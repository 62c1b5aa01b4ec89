// Numbers packed states in the order that they are first seen. For one thread.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "space/layout.hpp"

namespace fsmcheck::search {

class StateIndex {
 public:
  explicit StateIndex(size_t words) : words_(words) {}

  /// The state's number, and whether it is new.
  std::pair<uint32_t, bool> add(const Word* state);
  /// Valid until the next `add`.
  const Word* operator[](uint32_t index) const { return states_.data() + index * words_; }
  uint32_t size() const { return size_; }

 private:
  void grow();

  size_t words_;
  uint32_t size_ = 0;
  std::vector<Word> states_;
  std::vector<Word> slots_ = std::vector<Word>(64);  // The top half of the hash, then the number plus one.
  unsigned shift_ = 64 - 6;
};

}  // namespace fsmcheck::search
