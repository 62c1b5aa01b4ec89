// Makes sure that a spec's `init` conditions can be judged and can hold.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Sets `someStart`. Throws InputError if one may fault, or if no start satisfies them all, and Undecided if that is
/// not found out in time.
void requireStart(const model::Model& model, System& system);

}  // namespace fsmcheck
