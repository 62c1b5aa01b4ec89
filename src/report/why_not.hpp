// Why a query found no trace, as text and as JSON.
#pragma once

#include <string>

#include "fsmcheck/why_not.hpp"
#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// Lines of other files than `file` are named.
std::string whyNotText(const WhyNot& why, const std::string& file, const Style& style);
void write(JsonWriter& json, const WhyNot& why);

}  // namespace fsmcheck::report
