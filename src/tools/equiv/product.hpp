// Compares two specs as a goal over their product, which any engine can answer.
#pragma once

#include "base/budget.hpp"
#include "tools/equiv/finding.hpp"

namespace fsmcheck::equiv {

enum class Operands : uint8_t {
  AsWritten,
  Tabulated,  // Each that has few sets of states is replaced by the table of them.
};

/// Looks for a word of at most `bound` steps. Where a side has a choice, the word may be a false alarm.
Finding askProduct(const Alphabet& alphabet, Operands operands, std::optional<uint64_t> bound, SolveOptions options,
                   const Budget& budget);

}  // namespace fsmcheck::equiv
