// One firing of an action, carried out exactly as system.hpp defines it. The stepper builds whole steps from these.
#pragma once

#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

bool isValueOf(Term leaf, const Number& value);

/// The value of a term over `state` and the inputs of `firing`.
Number evaluate(Term term, const State& state, const Firing& firing);

/// The fault that a hazard reports, given the value of its `value` term.
Fault faultOf(const Hazard& hazard, const Number& value);

/// The indices of the part's moves that are enabled with the arguments of `firing`.
std::vector<uint32_t> enabledMoves(const Part& part, const State& state, const Firing& firing);

bool isEnabled(const System& system, const State& state, const Firing& firing);

/// Adds an enabled firing to `step`: it moves `step.after` on, or sets `step.fault`.
void fire(const System& system, const Firing& firing, Step& step);

}  // namespace fsmcheck
