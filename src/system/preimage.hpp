// Reasoning backwards over one firing.
#pragma once

#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// States from which the firing's moves lead, with no fault, to where `after` holds: with any inputs where those can be
/// eliminated, else with the firing's own.
Term preimage(const System& system, const Firing& firing, Term after);

}  // namespace fsmcheck
