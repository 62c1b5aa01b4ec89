// Keeps in the system what the model's types say about its variables, since reductions need it.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Sets its collections and symmetries, and drops the assignments by which a whole value's unchanged parts are stored
/// again. Call it last.
void addStructure(const model::Model& model, System& system);

}  // namespace fsmcheck
