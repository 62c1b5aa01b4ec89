// What has changed between two versions of some machines: as text, as JSON, and as Markdown for a review.
#pragma once

#include <span>
#include <string>

#include "fsmcheck/diff.hpp"
#include "report/text.hpp"

namespace fsmcheck::report {

std::string diffText(std::span<const MachineDiff> machines, const Style& style);
std::string diffMarkdown(std::span<const MachineDiff> machines);
std::string diffJson(std::span<const MachineDiff> machines);

/// Whether it is a change, sure or possible.
bool isChange(MachineDiff::Status status);

}  // namespace fsmcheck::report
