#include "base/budget.hpp"

#include <algorithm>
#include <thread>

#include "base/memory.hpp"

namespace fsmcheck {

Budget::Budget(const SolveOptions& options)
    : interrupt_(options.interrupt), seconds_(options.timeoutSeconds), memoryBytes_(options.memoryBytes) {
  static const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  jobs_ = options.jobs > 0 ? options.jobs : cores;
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
  if (jobs_.load(std::memory_order_relaxed) == 0) jobs_.wait(0);
  if (const char* reason = parent_ ? parent_->stopReason() : nullptr) return reason;
  if (interrupt_ && interrupt_->load(std::memory_order_relaxed)) return "interrupted";
  if (seconds_ && secondsSpent() >= *seconds_) return "out of time";
  return cancelled_.load(std::memory_order_relaxed) ? "cancelled" : nullptr;
}

void Budget::check() const {
  if (const char* reason = stopReason()) throw Undecided(reason);
}

bool Budget::affords(uint64_t bytes) const {
  static const uint64_t defaultLimit = defaultMemoryLimit();
  return residentBytes() + bytes <= memoryBytes_.value_or(defaultLimit);
}

void Budget::require(uint64_t bytes) const {
  if (!affords(bytes)) throw Undecided("out of memory");
}

}  // namespace fsmcheck
