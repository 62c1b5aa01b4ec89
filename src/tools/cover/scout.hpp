// A search for many targets at once in a space that is too broad to list, as that of code with many free choices is.
// It tries one random value of each input, and goes on from states that have a rare value of some variable, as
// Go-Explore does. It is the same on every run, and proves nothing.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "base/budget.hpp"
#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck::search {

/// `steps` are terms over signals and the state after a step or a start. `take` gets a path to each that is met while
/// `isNeeded` still holds of its index.
void scout(const System& system, std::span<const Term> steps, const Budget& budget,
           absl::FunctionRef<bool(size_t)> isNeeded, absl::FunctionRef<void(Path)> take);

}  // namespace fsmcheck::search
