// Weighted sums that no action changes, such as credits plus items in flight. They are the place invariants of Petri
// nets, and linear algebra finds them all.
#pragma once

#include "solver/encode/layout.hpp"

namespace fsmcheck {

/// A conjunction of equations over numbers and, as 0 or 1, whether other variables have given values.
Term conservationLaws(const System& system, const Layout& layout, const Budget& budget);

}  // namespace fsmcheck
