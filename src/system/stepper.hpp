// Carries out a system's steps with exact arithmetic. It is plain and slow, and it is the judge of every engine.
//
// Call it within `Budget::enforce` to limit its time and memory. Where a state has hundreds of ways to settle, a list
// has only one of those that agree in their arguments, outputs, set of transitions and last state.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// The value of a term over `state` and, if it is given, the signals and arguments of a step from there.
Number evaluate(Term term, const State& state, const Step* step = nullptr);
/// The same for one leaf.
Number valueOf(Term leaf, const State& state, const Step* step);

/// Carries out a path. Nothing if its start is not initial, a firing is not enabled, it stops unsettled, it goes on
/// after a fault, or its loop does not close.
std::optional<Execution> execute(const System& system, const Path& path);

/// What to do about an argument, choice or initial value that has too many values to list.
enum class Wide : uint8_t {
  Refuse,  // Throw Undecided.
  Sample,  // Take a few of them.
};

/// Every settled start. Throws InputError if settling one faults.
std::vector<State> initialStates(const System& system, Wide wide = Wide::Refuse);

/// Every step from `state` that fires `action` with these arguments, which must lie in their ranges.
std::vector<Step> stepsFrom(const System& system, const State& state, uint32_t action,
                            std::span<const Number> arguments, Wide wide = Wide::Refuse);

/// Every step from `state`. Where time is tracked, these two list those that need no wait.
std::vector<Step> stepsFrom(const System& system, const State& state, Wide wide = Wide::Refuse);

}  // namespace fsmcheck
