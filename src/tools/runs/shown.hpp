// What a trace shows of a run, as conditions for a goal. It shows no history and no untranslated guard.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "check/loaded_spec.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

/// The slots of the machines' states and of the variables.
std::vector<uint32_t> shownSlots(const model::Model& model);

/// Equal for two steps, with the states after them, just if they look the same. A step with no firing is a start.
std::vector<Number> looksOf(const System& system, std::span<const uint32_t> shownSlots, const Step& step);

/// A step term: it is this event, or silent for kNone, with these arguments.
Term isEvent(const LoadedSpec& spec, uint32_t event, std::span<const Number> arguments);

/// A step term: it gives these outputs and no others.
Term givesExactly(const LoadedSpec& spec, std::span<const uint32_t> outputs);

/// Takes a variable out of a trace, if it is there.
void dropColumn(Trace& trace, std::string_view name);

std::vector<Number> argumentsOf(const System& system, const Step& step);

}  // namespace fsmcheck
