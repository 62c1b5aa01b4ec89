// The solvers behind solver.hpp.
#pragma once

#include <algorithm>
#include <exception>
#include <memory>

#include "solver/solver.hpp"

namespace fsmcheck {

/// Simplifying the clauses pays only where a check takes long.
enum class Workload { FewHard, ManyEasy };

/// Thrown by the linear solver where Z3 is needed.
struct TooHard : std::exception {};

/// The sort to which the term's numeric operands must be brought where Int and Real do not mix.
inline Sort operandSort(Term term) {
  Sort sort = term.sort();
  for (const Term operand : term.operands()) sort = std::max(sort, operand.sort());
  return sort;
}

std::unique_ptr<Solver> makeBitSolver(const Budget& budget, Workload workload);
std::unique_ptr<Solver> makeLinearSolver(const Budget& budget);
std::unique_ptr<Solver> makeZ3Solver(const Budget& budget);

}  // namespace fsmcheck
