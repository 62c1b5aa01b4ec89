// Says what keeps an event from happening in a state.
#pragma once

#include <vector>

#include "check/event_text.hpp"
#include "tools/runs/event_steps.hpp"

namespace fsmcheck {

/// A note for each machine or transition that stands in its way. None if it can happen.
std::vector<Diagnostic> explainRefusal(const LoadedSpec& spec, const EventSteps& steps, const State& state,
                                       const EventCall& call);

/// Likewise, what keeps this much time from passing.
std::vector<Diagnostic> explainWait(const LoadedSpec& spec, const State& state, const Number& length);

}  // namespace fsmcheck
