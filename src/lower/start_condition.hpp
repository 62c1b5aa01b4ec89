// What `init` demands of a start.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Narrows the initial values of single variables, and leaves in `system.start` what relates several.
void addStartCondition(const model::Model& model, System& system);

/// Makes the starts those of the model's initial values that satisfy `condition`.
void restrictStarts(Term condition, const model::Model& model, System& system);

}  // namespace fsmcheck
