// The free choices that a trace leans on.
#pragma once

#include "check/loaded_spec.hpp"
#include "fsmcheck/trace.hpp"
#include "system/execution.hpp"
#include "system/goal.hpp"

namespace fsmcheck {

/// Adds to the trace of an execution what its start and its steps assume.
void addAssumptions(const LoadedSpec& spec, const Execution& execution, Trace& trace);

/// Adds what else it assumes in meeting the goal, such as the guards that must be false for a deadlock.
void addAssumptions(const LoadedSpec& spec, const Execution& execution, const Goal& goal, Trace& trace);

}  // namespace fsmcheck
