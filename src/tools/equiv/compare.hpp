// Comparing, with the adjustments that `diff` needs.
#pragma once

#include "tools/equiv/alphabet.hpp"

namespace fsmcheck::equiv {

enum class Faults : uint8_t {
  RuleOut,  // A proof also shows that neither side can fault.
  WhereMet  // A fault is the answer only if the comparison runs into it.
};

Comparison compare(const Alphabet& alphabet, const SolveOptions& options, Faults faults);

}  // namespace fsmcheck::equiv
