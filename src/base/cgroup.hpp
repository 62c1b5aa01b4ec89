// The limits that Linux's control groups, of either version, put on a process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fsmcheck {

struct CgroupLimits {
  std::optional<uint64_t> memoryBytes;
  std::optional<unsigned> cores;  // The quota of processor time, rounded up.
};

/// The tightest of those of the groups that the file `membership` names, and of the groups above them.
CgroupLimits readCgroupLimits(const std::string& membership = "/proc/self/cgroup",
                              const std::string& mount = "/sys/fs/cgroup");

/// How many threads can run at once, given the process's affinity and its cgroup's quota.
unsigned availableCores();

}  // namespace fsmcheck
