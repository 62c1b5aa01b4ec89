// How each variable of a system is to be represented, and which solvers can represent it.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/solver.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

enum class Form : uint8_t {
  Absent,  // Sliced away.
  Fixed,   // It has one initial value, and nothing assigns it.
  Listed,  // A Bool for each value. Solvers reason far better about names this way than through numbers.
  Plain,   // A Bool, or a number that counts or has many values.
};

using Layout = std::vector<Form>;

/// With `slice`, what neither the goal nor any guard depends on is Absent.
Layout layOut(const System& system, const Goal& goal, bool slice);

/// Whether the variables that are kept have finitely many values.
bool hasFiniteStates(const System& system, const Layout& layout);
/// Whether the same goes for arguments and choices too, so that SolverKind::Sat can be used.
bool fitsBits(const System& system, const Layout& layout);

/// Whether each argument and choice has so few values that search can try them all.
bool hasNarrowInputs(const System& system);

/// Arithmetic for a system with unbounded or wide numbers, else bits.
SolverKind preferredSolver(const System& system);
SolverKind preferredSolver(const System& system, const Layout& layout);

}  // namespace fsmcheck
