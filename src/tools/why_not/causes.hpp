// Where no guard is to blame: the transitions on which the states and variables of a formula depend.
#pragma once

#include <vector>

#include "model/model.hpp"

namespace fsmcheck {

/// A few notes, read off the model with no search.
std::vector<Diagnostic> causesOf(const model::Model& model, const model::Formula& formula);

}  // namespace fsmcheck
