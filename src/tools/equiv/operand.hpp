// One side of a comparison, written into a product system in the alphabet's terms.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "tools/equiv/lockstep.hpp"

namespace fsmcheck::equiv {

/// The product's number for an output of the alphabet, as one side gives it.
inline uint32_t outputIndex(uint32_t output, size_t side) { return 2 * output + side; }

struct Operand {
  /// A side's share in one of the product's actions.
  struct Share {
    std::vector<Part> parts;
    Term can;                     // Whether it can fire, over the state and the arguments.
    Term needs;                   // As much of that as the parts do not see to themselves.
    std::vector<Term> arguments;  // Of a hidden event.
  };

  std::vector<Share> events;  // By the alphabet's event.
  std::vector<Share> silent;
  std::vector<Share> internal;
  Term unsettled;
  Term accepting;
  Term isStable;  // Holds at the end of some finite sequence of silent steps, wherever that begins.
  uint32_t settlesWithin = 0;
};

/// Adds the side's own variables and effects to `product`.
Operand copyOperand(const Alphabet& alphabet, size_t side, System& product, Lockstep& lockstep);

/// Adds one variable, whose values are the side's sets of states. Throws Undecided, and adds nothing, unless they are
/// few.
Operand tabulateOperand(const Alphabet& alphabet, size_t side, System& product, const Budget& budget);

}  // namespace fsmcheck::equiv
