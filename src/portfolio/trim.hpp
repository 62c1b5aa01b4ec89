// Shortens a witness that is not known to be the shortest.
#pragma once

#include "portfolio/answer.hpp"

namespace fsmcheck {

/// Drops each step that the witness can do without, along with those that it disables. The work is limited.
void trim(const System& system, const Goal& goal, Answer& answer);

}  // namespace fsmcheck
