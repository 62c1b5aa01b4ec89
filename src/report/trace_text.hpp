// A trace as a table that a person reads at once.
#pragma once

#include <string>
#include <vector>

#include "fsmcheck/trace.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// `3`, `idle`, `[true, false]`.
std::string valueText(const Value& value);

/// `PAY(amount = 3)`, or `(silent)`.
std::string eventText(const TraceStep& step);

/// `name = value` for each value of state `position`.
std::vector<std::string> stateItems(const Trace& trace, size_t position);

/// Only those that the step into it has changed.
std::vector<std::string> changedItems(const Trace& trace, size_t position);

/// `loses FRAME(0)`, for each message that the step into that state has lost.
std::vector<std::string> lossItems(const Trace& trace, size_t position);

/// The step's event, or else who takes it: `Bus, line 31`.
std::string causeText(const TraceStep& step);

/// `label` and the items, wrapped under one another.
std::string labelledList(std::string_view label, std::vector<std::string> items, const Style& style);

/// A sentence on how the trace goes on after its last step, if it loops or ends.
std::string endingText(const Trace& trace);

/// `At step 3, for i = 1, 'x[i] < 2' is false: x[1] = 2.` It is not yet printable.
std::string failureText(const Failure& failure);

/// A row for each step, then how the trace goes on and what it assumes. Lines of other files than `file` are named.
std::string traceText(const Trace& trace, const std::string& file, const Style& style);

}  // namespace fsmcheck::report
