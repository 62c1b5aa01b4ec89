// How values sit in machine words.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "term/term.hpp"

namespace fsmcheck::search {

using Word = uint64_t;

/// Any exact number in one word: a modest integer as itself, and every other as an index into a table. Equal numbers
/// get equal words, so states can be compared and hashed without looking inside.
class Numbers {
 public:
  static constexpr int64_t kFirstIndexed = int64_t{1} << 62;
  static bool isPlain(int64_t value) { return value < kFirstIndexed && value > -kFirstIndexed; }

  int64_t encode(const Number& number);
  Number decode(int64_t value) const;

 private:
  mutable std::mutex mutex_;
  std::deque<Number> table_;
  absl::flat_hash_map<Number, int64_t> indices_;
};

/// A value read from memory: some bits of one word, plus an offset. With no bits it is a constant.
struct Field {
  uint32_t word = 0;
  uint32_t shift = 0;
  Word mask = 0;
  int64_t offset = 0;

  static Field whole(uint32_t word) { return {word, 0, ~Word{0}, 0}; }
  bool isWhole() const { return mask == ~Word{0}; }
  /// Whether the bits of `next` follow its own.
  bool adjoins(const Field& next) const { return word == next.word && shift + std::popcount(mask) == next.shift; }
  Word bits(const Word* memory) const { return memory[word] >> shift & mask; }
  int64_t read(const Word* memory) const { return static_cast<int64_t>(bits(memory) + offset); }
  /// The bits that stand for `value`, in their place.
  Word place(int64_t value) const { return ((static_cast<Word>(value) - offset) & mask) << shift; }
  void write(Word* memory, int64_t value) const { memory[word] = (memory[word] & ~(mask << shift)) | place(value); }
};

/// Constants for some fields of one word.
struct Patch {
  Word keep = ~Word{0};
  Word set = 0;
  uint32_t word = 0;

  void apply(Word* memory) const { memory[word] = (memory[word] & keep) | set; }
};

/// Hands out fields, each in the first word that has room.
class Packer {
 public:
  Packer() = default;
  /// Keeps the fields in order, and spreads this many bits evenly over the chunks that compression will cut.
  explicit Packer(uint64_t bits);

  static uint32_t widthOf(Term leaf);
  /// As few bits as the leaf's range needs, or a whole word for a real or a very wide integer.
  Field add(Term leaf);
  Field addFlag() { return add(1, 0); }
  Field add(uint32_t width, int64_t offset);
  /// Leaves the words used so far as they are; later fields go in new ones.
  uint32_t seal();
  uint32_t bitsIn(uint32_t word) const { return used_[word]; }

 private:
  std::vector<uint32_t> used_ = {0};
  uint32_t share_ = 64;   // A word with this many bits in use takes no more.
  int64_t lookBack_ = 8;  // Looking far back would make a very wide state slow to lay out, and save next to nothing.
  uint32_t firstOpen_ = 0;
};

}  // namespace fsmcheck::search
