// The few guards that are enough to rule a trace out.
#pragma once

#include <optional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/budget.hpp"
#include "check/loaded_spec.hpp"

namespace fsmcheck {

/// Behaviours, one for each written guard, such that `search` finds nothing when every other guard may go either way.
/// If there was time, none can be left out. Empty if no guard is needed, and nothing if no small set is found.
std::optional<std::vector<uint32_t>> guardCore(const LoadedSpec& spec, const Budget& budget,
                                               absl::FunctionRef<Verdict(const System&)> search);

}  // namespace fsmcheck
