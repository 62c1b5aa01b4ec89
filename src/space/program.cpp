#include "space/program.hpp"

#include <algorithm>
#include <array>

#include "term/walk.hpp"

namespace fsmcheck::search {
namespace {

/// Does `op` on plain integers, where that is easy and the result is plain too.
inline bool computeQuickly(Op op, int64_t a, int64_t b, int64_t& result) {
  if (!Numbers::isPlain(a) || !Numbers::isPlain(b)) return false;
  switch (op) {
    case Op::Equal: result = int64_t{a == b}; return true;
    case Op::LessEqual: result = int64_t{a <= b}; return true;
    case Op::Less: result = int64_t{a < b}; return true;
    case Op::Add: result = a + b; return Numbers::isPlain(result);
    case Op::Multiply: return !__builtin_mul_overflow(a, b, &result) && Numbers::isPlain(result);
    case Op::FloorDivide:
    case Op::Modulo:
      if (a < 0 || b <= 0) return false;
      result = op == Op::Modulo ? a % b : a / b;
      return true;
    default: return false;
  }
}

}  // namespace

int64_t Programs::computeExactly(Op op, int64_t a, int64_t b) const {
  return numbers.encode(compute(op, std::array{numbers.decode(a), numbers.decode(b)}));
}

bool Programs::recall(const Instruction& instruction, Word* memory) const {
  constexpr std::array<Word, Recollection::kMostWords> kOdd = {0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F,
                                                               0x165667B19E3779F9, 0xD6E8FEB86659FD93};
  const auto& [masks, words, firstSlot] = recollections[instruction.no];
  const Word tag = Word{instruction.yes} << 1;
  std::array<Word, kOdd.size()> read;
  Word hash = tag;
#pragma GCC unroll 4
  for (size_t i = 0; i < read.size(); ++i) hash += (read[i] = memory[words[i]] & masks[i]) * kOdd[i];
  const Word index = (hash ^ hash >> 32) * kOdd[0] >> (64 - Recollection::kSlotBits);
  Word* const slot = memory + firstSlot + index * (read.size() + 1);
  Word differences = (slot[read.size()] ^ tag) >> 1;
#pragma GCC unroll 4
  for (size_t i = 0; i < read.size(); ++i) differences |= slot[i] ^ read[i];
  if (differences != 0) {
    const bool holds = runAny(instruction.yes, memory);
    *std::copy(read.begin(), read.end(), slot) = tag | Word{holds};
  }
  return (slot[read.size()] & 1) != 0;
}

bool Programs::runAny(Entry at, Word* memory) const {
  using Kind = Instruction::Kind;
  const Instruction* const instructions = code.data();
  const auto result = [&](const Instruction& instruction) {
    const int64_t a = instruction.a.read(memory);
    const int64_t b = instruction.b.read(memory);
    int64_t value = 0;
    return computeQuickly(instruction.op, a, b, value) ? value : computeExactly(instruction.op, a, b);
  };
  while (at > kTrue) {
    const Instruction& instruction = instructions[at];
    const auto& [kind, op, yes, no, a, b] = instruction;
    at = yes;
    switch (kind) {
      case Kind::Test: at = test(instruction, memory); break;
      case Kind::Store: b.write(memory, a.read(memory)); break;
      case Kind::Accumulate: memory[no] += static_cast<Word>(a.read(memory)) * b.offset; break;
      case Kind::Count: memory[no] += Word{(memory[a.word] & a.mask) == static_cast<Word>(a.offset)} * b.offset; break;
      case Kind::Switch: {
        const int64_t option = a.read(memory);
        at = jumps[no + (option >= 0 && option < b.offset ? option : 0)];
        break;
      }
      case Kind::Compare: at = result(instruction) == 0 ? no : yes; break;
      case Kind::Compute: memory[no] = result(instruction); break;
      case Kind::Recall: return recall(instruction, memory);
    }
  }
  return at == kTrue;
}

}  // namespace fsmcheck::search
