// Makes sure that settling a start never faults, as System promises.
#pragma once

#include "system/system.hpp"

namespace fsmcheck::chart {

/// Throws InputError if it may.
void requireSafeStart(const System& system);

}  // namespace fsmcheck::chart
