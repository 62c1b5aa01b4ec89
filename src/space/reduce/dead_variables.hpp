// A machine's own variable is dead in a state from which it is always assigned before it is read. Giving it one fixed
// value there merges states that behave alike.
#pragma once

#include "space/space.hpp"

namespace fsmcheck::search {

/// Makes each move reset the variables that are dead where it leads. The system keeps its runs, firing for firing, and
/// what the view observes keeps its values in them.
void resetDeadVariables(System& system, const View& view);

}  // namespace fsmcheck::search
