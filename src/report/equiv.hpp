// A comparison of two specs, as text and as JSON.
#pragma once

#include <string>

#include "fsmcheck/equiv.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// What was found and how sure that is, in one line with no ending.
std::string comparisonVerdict(const Comparison& comparison);

/// The differing word with what each side makes of it, or the trace into a fault. Else nothing.
std::string comparisonDetails(const Comparison& comparison, const Style& style);

void write(JsonWriter& json, const Comparison& comparison);

}  // namespace fsmcheck::report
