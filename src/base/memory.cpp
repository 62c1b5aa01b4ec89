// Measuring allocates nothing, since it is done where an exception would end the process.
#include "base/memory.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <vector>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/cgroup.hpp"

namespace fsmcheck {
namespace {

using ProcText = std::array<char, 1024>;

/// The start of one of a process's files in /proc, or nothing. Process 0 is this one.
ProcText readProc(int process, const char* name) {
  std::array<char, 64> path{};
  if (process == 0) std::snprintf(path.data(), path.size(), "/proc/self/%s", name);
  if (process != 0) std::snprintf(path.data(), path.size(), "/proc/%d/%s", process, name);
  ProcText text{};
  if (const int file = open(path.data(), O_RDONLY | O_CLOEXEC); file >= 0) {
    if (read(file, text.data(), text.size() - 1) < 0) text[0] = '\0';
    close(file);
  }
  return text;
}

struct Resident {
  uint64_t all = 0;
  uint64_t ofFiles = 0;
};

Resident residentIn(int process) {
  ProcText text = readProc(process, "statm");
  char* at = text.data();
  const auto next = [&] { return std::strtoull(at, &at, 10) * sysconf(_SC_PAGESIZE); };
  next();
  return {next(), next()};
}

/// As anonymousBytes, but a page that several processes share is divided among them. It takes time in proportion to
/// the process's size.
uint64_t dividedBytes(int process) {
  constexpr const char* kField = "Pss_Anon:";
  const ProcText text = readProc(process, "smaps_rollup");
  const char* const field = std::strstr(text.data(), kField);
  return field ? std::strtoull(field + std::strlen(kField), nullptr, 10) << 10 : anonymousBytes(process);
}

struct Counted {
  std::mutex mutex;
  std::vector<int> processes;
};

/// Never destroyed, since other threads may measure as the process ends.
Counted& countedChildren() {
  static auto* const counted = new Counted;
  return *counted;
}

uint64_t footprint(uint64_t (*bytesOf)(int)) {
  const std::lock_guard lock(countedChildren().mutex);
  if (countedChildren().processes.empty()) return residentBytes();
  uint64_t bytes = residentIn(0).ofFiles + bytesOf(0);
  for (const int process : countedChildren().processes) bytes += bytesOf(process);
  return bytes;
}

}  // namespace

uint64_t defaultMemoryLimit() {
  static const uint64_t most = [] {
    uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    bytes = std::min(bytes, readCgroupLimits().memoryBytes.value_or(bytes));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
    return bytes / 4 * 3;
  }();
  return most;
}

uint64_t residentBytes() {
  if (const uint64_t bytes = residentIn(0).all; bytes > 0) return bytes;
  // With no /proc the peak has to do. macOS, the system in question, gives it in bytes.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

uint64_t anonymousBytes(int process) {
  const Resident resident = residentIn(process);
  return resident.all - std::min(resident.all, resident.ofFiles);
}

uint64_t roughFootprint() { return footprint(anonymousBytes); }

bool footprintExceeds(uint64_t limit) {
  if (roughFootprint() <= limit || footprint(dividedBytes) <= limit) return false;
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  return footprint(dividedBytes) > limit;
}

void countMemoryOf(int process, bool counts) {
  const std::lock_guard lock(countedChildren().mutex);
  std::erase(countedChildren().processes, process);
  if (counts) countedChildren().processes.push_back(process);
}

}  // namespace fsmcheck
