// From a model to variables and guarded actions. What a step of the language means is stated here and nowhere else.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Throws InputError past a limit on size.
System lower(const model::Model& model);
/// The same, and it tracks time even if only a deadline could tell.
System lowerWithTime(const model::Model& model);

}  // namespace fsmcheck
