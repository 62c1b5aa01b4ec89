// What came of replaying logs, as text and as JSON.
#pragma once

#include <string>

#include "fsmcheck/replay.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// A line for each log, each step that stopped a run, and the transitions that were never taken.
std::string replayText(const Replay& replay, const Style& style);

std::string replayJson(const Replay& replay);

}  // namespace fsmcheck::report
