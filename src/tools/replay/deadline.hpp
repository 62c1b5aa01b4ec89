// Says what keeps time from passing.
#pragma once

#include "check/loaded_spec.hpp"
#include "system/timing.hpp"

namespace fsmcheck::logs {

/// A note at the urgency or the invariant that allows no wait from `state` to `beyond`.
Diagnostic deadlineAt(const LoadedSpec& spec, const Timing& timing, const State& state, const State& beyond);

}  // namespace fsmcheck::logs
