// How much memory the process has and may have.
#pragma once

#include <cstdint>

namespace fsmcheck {

/// Three quarters of the least of the machine's memory, the limit of the process's cgroup and its own.
uint64_t defaultMemoryLimit();

/// Of this process alone.
uint64_t residentBytes();

/// Of this process and its workers. Pages that they share may count twice, which makes it quick.
uint64_t roughFootprint();

/// Whether this process and its workers have more than `limit`, once what is free has gone back to the system.
bool footprintExceeds(uint64_t limit);

/// Makes a child process count, or no longer.
void countMemoryOf(int process, bool counts);

/// What a child has besides the files that it maps.
uint64_t anonymousBytes(int process);

}  // namespace fsmcheck
