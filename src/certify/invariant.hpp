// Checks a proof by induction afresh, so that a fault in an engine cannot become a wrong "proved".
#pragma once

#include <string>

#include "base/budget.hpp"
#include "solver/certificate.hpp"

namespace fsmcheck {

/// Whether the lemmas hold at the start, persist and rule out every witness. Each question goes to a fresh solver.
/// Throws Undecided if the budget stops.
bool recheck(const Certificate& certificate, const Budget& budget);

/// The same questions for any SMT solver. The proof stands if every `check-sat` answers `unsat`.
std::string toSmtLib(const Certificate& certificate);

}  // namespace fsmcheck
