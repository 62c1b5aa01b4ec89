// Random walks over packed states, from which a long search learns what its space is like.
#pragma once

#include "space/expander.hpp"

namespace fsmcheck::search {

/// Gives `visit` the states of some walks of `steps` steps in all, each with the one before it, or null.
/// They begin at `from` or, if that is null, at the
/// starts, and are the same on every run.
void sampleStates(Expander& expander, const Word* from, uint64_t steps, const Budget& budget,
                  absl::FunctionRef<void(const Word* state, const Word* before)> visit);

}  // namespace fsmcheck::search
