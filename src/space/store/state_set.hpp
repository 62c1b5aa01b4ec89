// The keys of the states that a breadth-first search has seen, shared by its threads.
//
// It is an open-addressed table that threads fill by compare-and-swap. Once a bit for every possible key would take
// little more room than the table, it becomes such a bitmap. Keys are added in batches, so that the cache misses of a
// batch overlap.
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

  /// `bits` is how many of a key's bits are in use.
  StateSet(unsigned bits, const Budget& budget);

  /// Adds `count` keys and copies the new ones to `fresh`, which needs room for them all. Gives how many are new.
  size_t add(const Word* keys, size_t count, Word* fresh, const Budget& budget);
  uint64_t size() const { return size_; }

 private:
  size_t addToBitmap(const Word* keys, size_t count, Word* fresh);
  size_t addToTable(const Word* keys, size_t count, Word* fresh);
  bool hasRoom() const;
  void grow(const Budget& budget);
  void moveOver(const Pages& old, size_t first, size_t end);

  const unsigned bits_;
  bool isBitmap_ = false;
  Pages table_;
  unsigned shift_ = 0;
  std::atomic<bool> hasZero_ = false;  // In the table, that key would pass for an empty slot.
  alignas(64) std::shared_mutex growing_;
  std::atomic<uint64_t> size_ = 0;
  std::atomic<uint64_t> adders_ = 0;
};

}  // namespace fsmcheck::search
