#include "base/cgroup.hpp"

#include <filesystem>
#include <fstream>
#include <map>

#include <unistd.h>

#include "support/catch.hpp"

namespace fsmcheck {
namespace {

CgroupLimits limitsGiven(const std::map<std::string, std::string>& files) {
  const auto root = std::filesystem::temp_directory_path() / ("fsmcheck-cgroup-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }
  const CgroupLimits limits = readCgroupLimits(root / "membership", root);
  std::filesystem::remove_all(root);
  return limits;
}

TEST_CASE("the tightest limit of the process's own cgroup and those above it counts") {
  const CgroupLimits second = limitsGiven({{"membership", "0::/jobs/7"},
                                           {"jobs/7/memory.max", "max"},
                                           {"jobs/7/cpu.max", "250000 100000"},
                                           {"jobs/memory.max", "5000"},
                                           {"jobs/cpu.max", "max 100000"},
                                           {"other/memory.max", "1"}});
  CHECK(second.memoryBytes == 5000U);
  CHECK(second.cores == 3U);

  const CgroupLimits first = limitsGiven({{"membership", "4:memory:/a\n2:cpu,cpuacct:/not/mounted\n0::/"},
                                          {"memory/memory.limit_in_bytes", "9223372036854771712"},
                                          {"memory/a/memory.limit_in_bytes", "7000"},
                                          {"cpu/cpu.cfs_quota_us", "50000"},
                                          {"cpu/cpu.cfs_period_us", "100000"}});
  CHECK(first.memoryBytes == 7000U);
  CHECK(first.cores == 1U);

  const CgroupLimits none =
      limitsGiven({{"membership", "1:cpu:/"}, {"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}});
  CHECK_FALSE(none.memoryBytes);
  CHECK_FALSE(none.cores);
}

}  // namespace
}  // namespace fsmcheck
