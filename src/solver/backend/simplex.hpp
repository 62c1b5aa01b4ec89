// Exact feasibility of a few linear inequalities, by the simplex method of Dutertre and de Moura ("A Fast
// Linear-Arithmetic Solver for DPLL(T)", 2006) and by branching on integers.
#pragma once

#include <optional>
#include <vector>

#include "solver/sparse_row.hpp"

namespace fsmcheck {

/// sum <= bound, or sum < bound.
struct Inequality {
  SparseRow sum;
  Number bound;
  bool strict = false;
};

struct Unknown {
  Number value;
  bool whole = false;
};

/// Looks for values near the present ones. If it finds them it stores them; if not it gives the indices of inequalities
/// that contradict each other, and avoids those from `lastResort` on if it can. Throws TooHard after much branching.
std::optional<std::vector<size_t>> findConflict(std::vector<const Inequality*> inequalities, size_t lastResort,
                                                std::vector<Unknown>& unknowns);

}  // namespace fsmcheck
