// Picks one machine from a file that holds several.
#pragma once

#include <string>
#include <vector>

#include "syntax/expression.hpp"

namespace fsmcheck {

/// The index of the candidate that `wanted` names, or numbers from 1, or with nothing wanted of the only one. Otherwise
/// throws an InputError that lists them. There must be a candidate.
size_t chooseMachine(const std::vector<syntax::Name>& candidates, const std::string& wanted);

/// The name of a machine whose format gives it none: the file's, without its folder and extension.
std::string nameFromPath(const std::string& path);

}  // namespace fsmcheck
