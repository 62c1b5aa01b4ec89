// Z3 runs in a worker, since it may ignore an interrupt for minutes and take gigabytes meanwhile. This is what the two
// processes say to each other.
#pragma once

#include <cstdint>

#include "base/worker.hpp"

namespace fsmcheck::z3_worker {

/// Each is followed by the number of a solver, which begins to exist at its first request. A solver's expressions are
/// numbered as they come, and a list is its length and then its items.
enum Request : uint32_t {
  kConstant,   // Its sort, and its value as `p` or `p/q`.
  kLeaf,       // Its sort, and the ends of its range, which may be empty.
  kOperation,  // Its Op, the sort of its operands, whether its divisor is surely positive, and a list of operands.
  kAssert,     // An expression.
  kCheck,      // Lists of assumptions and of `someOf`. It has a Reply.
  kModel,      // The reply is the value of each leaf, which is empty if it is irrational.
  kEvaluate,   // An expression. The reply is its value in the model.
  kDrop,
};

enum Reply : uint32_t {
  kSatisfiable,
  kUnsatisfiable,  // Then a list of the assumptions that were needed.
  kUnknown,        // Then why.
};

Worker::Job job();

}  // namespace fsmcheck::z3_worker
