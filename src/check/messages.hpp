// Follows each message of a trace from its sending to its receiving.
#pragma once

#include <vector>

#include "check/loaded_spec.hpp"
#include "fsmcheck/trace.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

/// In the order sent. Equal messages cannot be told apart, so a receive takes the oldest, or from a `set` the newest.
std::vector<TraceMessage> messagesOf(const LoadedSpec& spec, const Execution& execution);

}  // namespace fsmcheck
