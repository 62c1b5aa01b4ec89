#include "base/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <thread>
#include <vector>

#include <absl/strings/str_split.h>
#include <sched.h>

namespace fsmcheck {
namespace {

/// A group with no limit has `max` or -1 in place of a number.
void tighten(CgroupLimits& limits, const std::string& group) {
  for (const char* file : {"/memory.max", "/memory.limit_in_bytes"}) {
    if (uint64_t bytes = 0; std::ifstream(group + file) >> bytes) {
      limits.memoryBytes = std::min(bytes, limits.memoryBytes.value_or(bytes));
    }
  }
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group + "/cpu.max") >> quota >> period)) {
    std::ifstream(group + "/cpu.cfs_quota_us") >> quota;
    std::ifstream(group + "/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return;
  const auto cores = static_cast<unsigned>((quota + period - 1) / period);
  limits.cores = std::min(cores, limits.cores.value_or(cores));
}

unsigned coresInAffinity() {
#ifdef __linux__
  if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0) return CPU_COUNT(&set);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

CgroupLimits readCgroupLimits(const std::string& membership, const std::string& mount) {
  CgroupLimits limits;
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    // As in `4:cpu,cpuacct:/jobs/7`. Version 2 names no controller.
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() < 3) continue;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    const auto matters = [](const std::string& name) { return name.empty() || name == "memory" || name == "cpu"; };
    const auto controller = std::find_if(controllers.begin(), controllers.end(), matters);
    if (controller == controllers.end()) continue;
    // A container may see the host's name for its group, and have that group mounted at the top.
    const std::string top = mount + '/' + *controller;
    for (std::string group = fields[2]; group.size() > 1 && group[0] == '/'; group.resize(group.rfind('/'))) {
      tighten(limits, top + group);
    }
    tighten(limits, top);
  }
  return limits;
}

unsigned availableCores() {
  static const unsigned cores = std::min(coresInAffinity(), readCgroupLimits().cores.value_or(UINT32_MAX));
  return cores;
}

}  // namespace fsmcheck
