// Limits on time and memory, and cancellation.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>

#include "fsmcheck/options.hpp"

namespace fsmcheck {

/// Work that cannot be finished. `what()` says why, as in "out of time"; the answer is then "unknown".
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What one piece of work may spend. Every member is safe to call from any thread.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  /// The clock starts now.
  explicit Budget(const SolveOptions& options = {});
  /// A part of `parent`, which must outlive it: it stops when that does, when cancelled, or after `seconds`.
  explicit Budget(const Budget* parent, std::optional<double> seconds = {});

  void cancel();
  /// Sets how many threads the work may keep busy. With none, it waits in `stopReason` until it gets some or is
  /// cancelled.
  void allow(unsigned jobs);
  /// Why the work must stop, or null. It reads the clock: call it every few microseconds, not in the innermost loop.
  const char* stopReason() const;
  bool stopped() const { return stopReason() != nullptr; }
  /// Throws Undecided once stopped.
  void check() const;

  /// Whether the process stays within the memory limit with `bytes` more. It makes a system call.
  bool affords(uint64_t bytes) const;
  /// Throws Undecided unless `affords(bytes)`.
  void require(uint64_t bytes) const;

  unsigned jobs() const { return std::max(1U, parent_ ? std::min<unsigned>(parent_->jobs(), jobs_) : jobs_.load()); }
  double secondsSpent() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  const Budget* parent_ = nullptr;
  const std::atomic<bool>* interrupt_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  Clock::time_point start_ = Clock::now();
  std::optional<double> seconds_;
  std::optional<uint64_t> memoryBytes_;
  std::atomic<unsigned> jobs_ = UINT32_MAX;
};

}  // namespace fsmcheck
