// The small changes that mutation makes. They are made to the text's tree, so one change goes for a whole family.
#pragma once

#include <absl/functional/function_ref.h>

#include "check/loaded_spec.hpp"
#include "fsmcheck/mutate.hpp"

namespace fsmcheck {

/// Gives `take` each change, with no status yet, and the tree that has it.
void forEachChange(const LoadedSpec& spec, absl::FunctionRef<void(Mutant, const syntax::File&)> take);

}  // namespace fsmcheck
