// Terms as short branching programs over packed words. They take microseconds to make, where a C compiler takes
// seconds, and most guards come down to one or two masked compares.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "space/layout.hpp"

namespace fsmcheck::search {

/// Where a program starts. The first two stand for its answers.
using Entry = uint32_t;
constexpr Entry kFalse = 0;
constexpr Entry kTrue = 1;

struct Instruction {
  enum class Kind : uint8_t {
    Test,     // Goes on at `yes` if the bits `a.mask` of a's word lie within `b.mask` above `a.offset`, else at `no`.
    Compare,  // Goes on at `yes` if `a op b`, else at `no`.
    Switch,   // Goes on at jumps[no + a], or at jumps[no] unless a is below `b.offset`.
    Store,    // b = a
    Compute,  // The word `no` = a op b
    Accumulate,  // Adds a times `b.offset` to the word `no`.
    Count,       // Adds `b.offset` to the word `no` if the bits `a.mask` of a's word are `a.offset`.
    Recall,      // Answers as the condition at `yes` did when it last read the same bits, those of `recollections[no]`.
  };
  Kind kind = Kind::Test;
  Op op = Op::Add;
  Entry yes = kTrue;
  uint32_t no = kFalse;
  Field a;
  Field b;
};

/// All the bits that a long condition reads, and where a frame remembers its answers.
struct Recollection {
  static constexpr size_t kMostWords = 4;
  static constexpr unsigned kSlotBits = 12;
  /// A slot holds the bits that were read, and then the condition's entry with its answer.
  static constexpr uint32_t kFrameWords = (kMostWords + 1) << kSlotBits;

  std::array<Word, kMostWords> masks{};
  std::array<uint32_t, kMostWords> words{};
  uint32_t firstSlot = 0;
};

struct Programs {
  std::vector<Instruction> code = std::vector<Instruction>(2);
  std::vector<Entry> jumps;
  std::vector<Recollection> recollections;
  mutable Numbers numbers;

  bool run(Entry at, Word* memory) const {
    while (at > kTrue) {
      const Instruction& instruction = code[at];
      if (instruction.kind != Instruction::Kind::Test) return runAny(at, memory);
      at = test(instruction, memory);
    }
    return at == kTrue;
  }

 private:
  static Entry test(const Instruction& instruction, const Word* memory) {
    const Word bits = memory[instruction.a.word] & instruction.a.mask;
    return bits - static_cast<Word>(instruction.a.offset) <= instruction.b.mask ? instruction.yes : instruction.no;
  }
  bool runAny(Entry at, Word* memory) const;
  bool recall(const Instruction& instruction, Word* memory) const;
  int64_t computeExactly(Op op, int64_t a, int64_t b) const;
};

}  // namespace fsmcheck::search
