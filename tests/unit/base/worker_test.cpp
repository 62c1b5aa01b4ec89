// A worker obeys its budget, whatever it does.
#include "base/worker.hpp"

#include <cerrno>
#include <csignal>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

#include <unistd.h>

#include "base/memory.hpp"
#include "support/catch.hpp"

namespace fsmcheck {
namespace {

enum Task : uint32_t { kEcho, kSpin, kHoard, kDie };

void serveTasks(Link& link) {
  link.put(static_cast<uint32_t>(getpid()));
  for (std::vector<std::string> hoard;;) {
    const uint32_t task = link.word();
    if (task == kEcho) link.put(link.text());
    if (task == kDie) return;
    for (volatile bool spins = task == kSpin; spins;) {
    }
    // It stops at a gigabyte, so that a failure harms nothing.
    while (task == kHoard && hoard.size() < 1000) hoard.emplace_back(1 << 20, 'x');
    if (task == kHoard) link.put("done");
  }
}

constexpr Worker::Job kTasks{[] {}, serveTasks};

double secondsUsedBy(int process) {
  clockid_t clock{};
  timespec used{};
  REQUIRE(clock_getcpuclockid(process, &clock) == 0);
  clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
}

TEST_CASE("a worker answers, however long the message, and its end is noticed") {
  Worker worker(kTasks);
  Link& link = worker.link();
  CHECK(link.word() != static_cast<uint32_t>(getpid()));
  const std::string text(3 << 20, 'y');
  link.put(kEcho);
  link.put(text);
  CHECK((link.text() == text));
  link.put(kDie);
  CHECK_THROWS_AS(link.word(), Link::Broken);
}

TEST_CASE("a worker that is out of time or memory is given up, and leaves no process") {
  const bool hoards = GENERATE(false, true);
  const Budget budget(hoards ? SolveOptions{.memoryBytes = roughFootprint() + (64 << 20)}
                             : SolveOptions{.timeoutSeconds = 0.05});
  int process = 0;
  {
    Worker worker(kTasks);
    process = static_cast<int>(worker.link().word());
    worker.obey(&budget);
    worker.link().put(hoards ? kHoard : kSpin);
    CHECK_THROWS_WITH(worker.link().word(), hoards ? "out of memory" : "out of time");
  }
  CHECK((kill(process, 0) == -1 && errno == ESRCH));
}

TEST_CASE("a worker runs only while its budget has a job") {
  using namespace std::chrono_literals;
  Budget budget;
  Worker worker(kTasks);
  const int process = static_cast<int>(worker.link().word());
  worker.obey(&budget);
  worker.link().put(kSpin);
  std::thread asker([&] {
    try {
      worker.link().word();
    } catch (const Undecided&) {
      return;
    }
  });
  const auto runs = [&] {
    const double before = secondsUsedBy(process);
    std::this_thread::sleep_for(100ms);
    return secondsUsedBy(process) > before;
  };
  for (const unsigned jobs : {0U, 1U, 0U}) {
    budget.allow(jobs);
    int tries = 50;
    while (runs() != (jobs > 0) && --tries > 0) {
    }
    CHECK(tries > 0);
  }
  budget.cancel();
  asker.join();
}

}  // namespace
}  // namespace fsmcheck
