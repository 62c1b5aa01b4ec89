// One firing of an action, carried out exactly as system.hpp defines it. The stepper builds whole steps from these.
#pragma once

#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

bool isValueOf(Term leaf, const Number& value);

/// The value of a term over `state` and the inputs of `firing`.
Number evaluate(Term term, const State& state, const Firing& firing);

/// The fault that a hazard reports, given what to write for its `value` term.
Fault faultOf(const Hazard& hazard, std::string_view value);

/// The terms that an effect reads. Those for reports, its transitions and its hazards' values, change no state.
enum class Reports : uint8_t { Without, With };
std::vector<Term> termsOf(const Effect& effect, Reports reports = Reports::With);

/// The indices of the part's moves that are enabled with the arguments of `firing`.
std::vector<uint32_t> enabledMoves(const Part& part, const State& state, const Firing& firing);

bool isEnabled(const System& system, const State& state, const Firing& firing);

/// Adds an enabled firing to `step`: it moves `step.after` on, or sets `step.fault`.
void fire(const System& system, const Firing& firing, Step& step);

}  // namespace fsmcheck
