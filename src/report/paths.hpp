// Lists and counts of traces, as text and as JSON.
#pragma once

#include <cstdint>
#include <string>

#include "fsmcheck/paths.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// The whole trace on one line, as in `ON -CLOCK-> OFF -RESET-> OFF`.
std::string pathLine(const Trace& trace, const Style& style);

/// One line: how many traces there are, or why that is not known. After a fault, its trace follows.
std::string pathsSummary(const Paths& paths, uint64_t steps, const std::string& file, const Style& style);

/// Adds the same to an open object.
void writeFields(JsonWriter& json, const Paths& paths);

}  // namespace fsmcheck::report
