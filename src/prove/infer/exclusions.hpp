// Which values of two variables never occur together, such as a philosopher who eats and a fork that lies free.
//
// Pairs are marked as possible from the start outwards, and a move is taken wherever each two of its preconditions may
// hold together. Planners know this as mutual exclusion, or h² (Haslum and Geffner, 2000). It needs no solver, and the
// pairs that are left over are an inductive invariant.
#pragma once

#include "solver/encode/layout.hpp"

namespace fsmcheck {

/// Over the Bool and Listed variables. It is just `true` for a system that is too large.
Term exclusions(const System& system, const Layout& layout, const Budget& budget);

}  // namespace fsmcheck
