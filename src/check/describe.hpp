// Puts what the stepper did into the spec's own names.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "check/loaded_spec.hpp"
#include "fsmcheck/trace.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

Value describe(const Number& value, Sort sort, const model::Labels& labels);
std::vector<Argument> describe(std::span<const Number> values, std::span<const model::Parameter> parameters);
/// Where a transition is written, for a caller that has worked that out for them all.
using Locate = std::function<Location(uint32_t transition)>;
TraceStep describe(const LoadedSpec& spec, const Step& step, const Locate& locate = {});
Trace describe(const LoadedSpec& spec, const Execution& execution, const Locate& locate = {});

}  // namespace fsmcheck
