// The states that a breadth-first search has seen, shared by its threads.
//
// It is an open-addressed table that threads fill by compare-and-swap. A state of one word stands in the table itself;
// a wider one by its address and 16 bits of its hash. Once a bit for every possible state would take little more room
// than the table, it becomes such a bitmap. States are added in batches, so that the cache misses of a batch overlap.
#pragma once

#include <atomic>
#include <cstddef>
#include <shared_mutex>
#include <span>

#include "space/store/pages.hpp"

namespace fsmcheck::search {

class StateSet {
 public:
  static constexpr size_t kLargestBatch = 512;

  /// `bits` is how many of a state's bits are in use, if it is one word.
  StateSet(size_t words, unsigned bits, const Budget& budget);

  /// Adds `count` states and copies the new ones to `fresh`, which needs room for them all and must never move. Gives
  /// how many are new.
  size_t add(const Word* states, size_t count, Word* fresh, const Budget& budget);
  uint64_t size() const { return size_; }

 private:
  enum class Form : uint8_t { Inline, Addresses, Bitmap };

  size_t addToBitmap(const Word* states, size_t count, Word* fresh);
  template <bool kInline>
  size_t addToTable(const Word* states, size_t count, Word* fresh);
  bool hasRoom() const;
  void grow(const Budget& budget);
  void moveOver(const Pages& old, size_t first, size_t end, bool toBitmap);

  const size_t words_;
  const unsigned bits_;
  Form form_;
  Pages table_;
  unsigned shift_ = 0;
  alignas(64) std::shared_mutex growing_;
  std::atomic<uint64_t> size_ = 0;
  std::atomic<uint64_t> adders_ = 0;
};

}  // namespace fsmcheck::search
