#include "cli/watchdog.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "base/budget.hpp"
#include "base/memory.hpp"
#include "base/worker.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"

namespace fsmcheck::cli {
namespace {

constexpr std::chrono::milliseconds kRound(10);

std::recursive_mutex watchdogMutex;
LastWords::Say currentLastWords;

/// Tells when work has had its chance to stop by itself.
class Grace {
 public:
  /// Call it once a round. Work that a busy machine merely starves is not cut off, but work that is stuck idle is.
  bool isOver(bool isOverdue) {
    constexpr int kRounds = 70;
    constexpr double kBusySeconds = 0.5;
    constexpr double kIdleSeconds = 0.02;
    if (!isOverdue) rounds_ = 0;
    if (!isOverdue) return false;
    if (rounds_++ == 0) since_ = std::clock();
    const double used = static_cast<double>(std::clock() - since_) / CLOCKS_PER_SEC;
    return rounds_ >= kRounds && (used >= kBusySeconds || used < kIdleSeconds);
  }

 private:
  int rounds_ = 0;
  std::clock_t since_ = 0;
};

[[noreturn]] void cutShort(const std::string& reason) {
  Exit exit = Exit::Undecided;
  try {
    show(Diagnostic::Severity::Error, "undecided: " + reason);
    if (currentLastWords) exit = worse(exit, currentLastWords(reason));
    finishPrinting();
  } catch (const std::exception& error) {
    show(Diagnostic::Severity::Error, error.what());
    exit = Exit::BadInput;
  }
  endWorkers();
  std::_Exit(static_cast<int>(exit));
}

void watchOver(const std::stop_token& stop, const SolveOptions& limits) {
  constexpr std::chrono::milliseconds kAfterInterrupt(500);
  constexpr uint64_t kLeastBytes = uint64_t{48} << 20;  // The program alone takes a good part of that.
  std::mutex sleeping;
  std::unique_lock asleep(sleeping);
  std::condition_variable_any alarm;
  Grace grace;
  auto lastCalm = Budget::Clock::now();
  while (!alarm.wait_for(asleep, stop, kRound, [&] { return stop.stop_requested(); })) {
    const auto now = Budget::Clock::now();
    if (!interrupted()) lastCalm = now;
    const std::unique_lock held(watchdogMutex, std::try_to_lock);
    if (!held) {
      grace = {};
      continue;
    }
    if (now > lastCalm + kAfterInterrupt) cutShort("interrupted");
    if (grace.isOver(limits.deadline && now > std::max(*limits.deadline, Budget::lastDeadline()))) {
      cutShort("out of time");
    }
    // Workers are left out, since whoever waits for one kills it in time.
    const uint64_t bytes = limits.memoryBytes ? *limits.memoryBytes : defaultMemoryLimit();
    if (residentBytes() > std::max(kLeastBytes, bytes + bytes / 7)) cutShort(Budget::kOutOfMemory);
  }
}

std::mutex startingMutex;
std::optional<SolveOptions> watchedLimits;
std::jthread watchingThread;

void startWatching() {
  const std::lock_guard lock(startingMutex);
  try {
    if (watchedLimits) watchingThread = std::jthread(watchOver, *watchedLimits);
  } catch (const std::system_error&) {
    return;  // With no thread to be had, the work still minds its own budget.
  }
}

}  // namespace

Watchdog::Watchdog(const SolveOptions& limits) {
  constexpr std::chrono::milliseconds kEverydayWork(100);
  watchedLimits = limits;
  if (limits.memoryBytes) prepareWorkers();
  if (limits.timeoutSeconds || limits.memoryBytes) {
    startWatching();
  } else {
    Budget::callOnceAfter(Budget::Clock::now() + kEverydayWork, startWatching);
  }
}

Watchdog::~Watchdog() {
  std::jthread ending;
  const std::lock_guard lock(startingMutex);
  watchedLimits.reset();
  ending.swap(watchingThread);
}

std::unique_lock<std::recursive_mutex> holdWatchdog() { return std::unique_lock(watchdogMutex); }

LastWords::LastWords(Say say) {
  const auto held = holdWatchdog();
  earlier_ = std::exchange(currentLastWords, std::move(say));
}

LastWords::~LastWords() {
  const auto held = holdWatchdog();
  currentLastWords = std::move(earlier_);
}

}  // namespace fsmcheck::cli
