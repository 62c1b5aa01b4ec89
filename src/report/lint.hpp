// Lint's findings as text and as JSON.
#pragma once

#include <string>

#include "fsmcheck/lint.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

/// The finding's trace or proof. `file` is the spec's.
std::string evidenceText(const Finding& finding, const std::string& file, const Style& style);
/// Each finding as a compiler's warning with its evidence, then a line of totals.
std::string lintText(const CodebaseLint& found, const Style& style);
std::string lintJson(const CodebaseLint& found);

}  // namespace fsmcheck::report
