// How much memory the process has and may have.
#pragma once

#include <cstdint>

namespace fsmcheck {

/// Three quarters of the least of the machine's memory, its container's limit and the process's own.
uint64_t defaultMemoryLimit();

uint64_t residentBytes();

}  // namespace fsmcheck
