// Guesses at invariants, made from the comparisons and constants that a system and its goal already contain.
#pragma once

#include <vector>

#include "solver/encode/layout.hpp"

namespace fsmcheck {

/// A few guesses are much quicker to sift than many, and often enough.
enum class Reach {
  Near,  // The goal's own clauses, and that a number has not left its initial value.
  Far,   // Also bounds on numbers and on their differences.
};

/// Terms over the variables that the layout keeps. Each comparison is offered as it is, and in each state of the
/// machines that deal with it.
std::vector<Term> candidates(const System& system, const Layout& layout, const Goal& goal, Reach reach,
                             const Budget& budget);

}  // namespace fsmcheck
