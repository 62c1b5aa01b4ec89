#include "base/memory.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace fsmcheck {

uint64_t defaultMemoryLimit() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (uint64_t limit = 0; std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  return bytes / 4 * 3;
}

uint64_t residentBytes() {
  // It allocates nothing, since it is called where an exception would end the process.
  if (const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC); file >= 0) {
    std::array<char, 64> text{};
    const bool isRead = read(file, text.data(), text.size() - 1) > 0;
    close(file);
    const char* const second = std::strchr(text.data(), ' ');
    if (isRead && second) return std::strtoull(second, nullptr, 10) * sysconf(_SC_PAGESIZE);
  }
  // With no /proc the peak has to do. macOS, the system in question, gives it in bytes.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace fsmcheck
