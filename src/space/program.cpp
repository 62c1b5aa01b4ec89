#include "space/program.hpp"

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

bool Programs::runAny(Entry at, Word* memory) const {
  using Kind = Instruction::Kind;
  const Instruction* const instructions = code.data();
  while (at > kTrue) {
    const Instruction& instruction = instructions[at];
    if (instruction.kind == Kind::Test) {
      at = test(instruction, memory);
      continue;
    }
    const int64_t a = instruction.a.read(memory);
    at = instruction.yes;
    if (instruction.kind == Kind::Store) {
      instruction.b.write(memory, a);
    } else if (instruction.kind == Kind::Switch) {
      at = jumps[instruction.no + (a >= 0 && a < instruction.b.offset ? a : 0)];
    } else {
      const int64_t b = instruction.b.read(memory);
      int64_t result = 0;
      if (!computeQuickly(instruction.op, a, b, result)) result = computeExactly(instruction.op, a, b);
      if (instruction.kind == Kind::Compute) {
        memory[instruction.no] = result;
      } else if (result == 0) {
        at = instruction.no;
      }
    }
  }
  return at == kTrue;
}

}  // namespace fsmcheck::search
