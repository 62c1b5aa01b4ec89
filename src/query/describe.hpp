// Puts what the stepper did into the spec's own names.
#pragma once

#include "fsmcheck/trace.hpp"
#include "query/loaded_spec.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

Value describe(const Number& value, Sort sort, const model::Labels& labels);
TraceStep describe(const LoadedSpec& spec, const Step& step);
Trace describe(const LoadedSpec& spec, const Execution& execution);

}  // namespace fsmcheck
