// Most guessed invariants are plainly false, and a random walk shows that sooner than a solver does.
#pragma once

#include <vector>

#include "base/budget.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Drops guesses that fail in some reachable state. It walks on for as long as that pays.
void dropRefuted(const System& system, std::vector<Term>& guesses, const Budget& budget);

}  // namespace fsmcheck
