#include "base/budget.hpp"

#include <algorithm>
#include <utility>

#include "base/cgroup.hpp"
#include "base/memory.hpp"

namespace fsmcheck {
namespace {

constexpr int64_t kTicksBetweenLooks = 512;

std::atomic<Budget::Clock::time_point> latestDeadline;
std::atomic<Budget::Clock::time_point> pendingTime;
std::atomic<void (*)()> pendingAction;

void callWhatIsDue() {
  if (!pendingAction.load(std::memory_order_acquire) || Budget::Clock::now() < pendingTime.load()) return;
  if (const auto action = pendingAction.exchange(nullptr)) action();
}

}  // namespace

Budget::Budget(const SolveOptions& options)
    : interrupt_(options.interrupt), seconds_(options.timeoutSeconds), memoryBytes_(options.memoryBytes) {
  using Seconds = std::chrono::duration<double>;
  if (options.jobs > 0) jobs_ = options.jobs;
  if (options.deadline) {
    const double left = Seconds(*options.deadline - start_).count();
    seconds_ = std::min(left, seconds_.value_or(left));
  }
  if (!seconds_) return;
  constexpr double kForEver = 1e9;
  const auto deadline = start_ + std::chrono::duration_cast<Clock::duration>(Seconds(std::min(*seconds_, kForEver)));
  for (auto known = latestDeadline.load(); known < deadline;) {
    if (latestDeadline.compare_exchange_weak(known, deadline)) break;
  }
}

Budget::Budget(const Budget* parent, std::optional<double> seconds)
    : parent_(parent), seconds_(seconds), memoryBytes_(parent->memoryBytes_) {}

void Budget::cancel() {
  cancelled_ = true;
  allow(1);
}

void Budget::allow(unsigned jobs) {
  if (jobs_.exchange(jobs) == 0) jobs_.notify_all();
}

const char* Budget::stopReason() const {
  callWhatIsDue();
  if (jobs_.load(std::memory_order_relaxed) == 0) jobs_.wait(0);
  if (const char* reason = parent_ ? parent_->stopReason() : nullptr) return reason;
  if (interrupt_ && interrupt_->load(std::memory_order_relaxed)) return "interrupted";
  if (seconds_ && secondsSpent() >= *seconds_) return "out of time";
  return cancelled_.load(std::memory_order_relaxed) ? "cancelled" : nullptr;
}

void Budget::check() const {
  if (const char* reason = stopReason()) throw Undecided(reason);
}

uint64_t Budget::memoryLimit() const { return memoryBytes_ ? *memoryBytes_ : defaultMemoryLimit(); }

bool Budget::affords(uint64_t bytes) const {
  const uint64_t limit = memoryLimit();
  return bytes <= limit && !footprintExceeds(limit - bytes);
}

void Budget::require(uint64_t bytes) const {
  if (!affords(bytes)) throw Undecided(kOutOfMemory);
}

Budget::Clock::time_point Budget::lastDeadline() { return latestDeadline; }

void Budget::callOnceAfter(Clock::time_point when, void (*action)()) {
  pendingTime = when;
  pendingAction = action;
}

unsigned Budget::jobs() const {
  const unsigned own = std::max(1U, jobs_.load());
  if (parent_) return std::min(own, parent_->jobs());
  return own == UINT32_MAX ? availableCores() : own;
}

Budget::Enforcement::Enforcement(const Budget& budget) : budget_(budget), outer_(std::exchange(innermost_, this)) {
  ticksLeft_ = kTicksBetweenLooks;
}

Budget::Enforcement::~Enforcement() { innermost_ = outer_; }

void Budget::Enforcement::look() {
  constexpr auto kWeighEvery = std::chrono::milliseconds(4);
  ticksLeft_ = kTicksBetweenLooks;
  if (!innermost_) return;
  for (const Enforcement* each = innermost_; each; each = each->outer_) {
    if (const char* reason = each->budget_.stopReason()) throw Overrun(each->budget_, reason);
  }
  // Counted from a thread's first look, so that a moment's work reads no file.
  thread_local Clock::time_point weighed = Clock::now();
  if (Clock::now() < weighed + kWeighEvery) return;
  const Budget* tightest = &innermost_->budget_;
  for (const Enforcement* each = innermost_; each; each = each->outer_) {
    if (each->budget_.memoryLimit() < tightest->memoryLimit()) tightest = &each->budget_;
  }
  if (!tightest->affords(0)) throw Overrun(*tightest, kOutOfMemory);
  weighed = Clock::now();
}

}  // namespace fsmcheck
