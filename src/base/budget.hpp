// Limits on time and memory, and cancellation.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <new>
#include <optional>
#include <stdexcept>

#include "fsmcheck/options.hpp"

namespace fsmcheck {

/// What one piece of work may spend. Every member is safe to call from any thread.
class Budget {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr const char* kOutOfMemory = "out of memory";

  /// The clock starts now.
  explicit Budget(const SolveOptions& options = {});
  /// A part of `parent`, which must outlive it: it stops when that does, when cancelled, or after `seconds`.
  explicit Budget(const Budget* parent, std::optional<double> seconds = {});

  void cancel();
  /// Sets how many threads the work may keep busy. With none, it waits in `stopReason` until it gets some or is
  /// cancelled.
  void allow(unsigned jobs);
  /// Whether the work has no threads just now.
  bool isHeld() const { return jobs_ == 0 || (parent_ && parent_->isHeld()); }
  /// Why the work must stop, or null. It reads the clock: call it every few microseconds, not in the innermost loop.
  const char* stopReason() const;
  bool stopped() const { return stopReason() != nullptr; }
  /// Throws Undecided once stopped.
  void check() const;

  uint64_t memoryLimit() const;
  /// Whether the process and its workers stay within the memory limit with `bytes` more. It makes a system call.
  bool affords(uint64_t bytes) const;
  /// Throws Undecided unless `affords(bytes)`.
  void require(uint64_t bytes) const;

  /// Calls `work`, which need know nothing of budgets: it is cut short at a `tick` once this one stops or the memory
  /// runs out, and Undecided is thrown from here. No handler of Undecided within `work` can mistake that for its own.
  template <class Work>
  decltype(auto) enforce(Work&& work) const {
    const Enforcement enforcement(*this);
    try {
      return work();
    } catch (const Overrun& overrun) {
      if (overrun.budget != this) throw;
      throw Undecided(overrun.what());
    } catch (const std::bad_alloc&) {
      throw Undecided(kOutOfMemory);
    }
  }

  /// Counts work, in units of a microsecond or less, against each budget that this thread is enforcing.
  /// It stands where all work passes: reading a file, and making, walking and evaluating terms. Hold no lock across it.
  static void tick(int64_t units = 1) {
    if ((ticksLeft_ -= units) < 0) Enforcement::look();
  }

  /// The latest time that any budget's options have allowed. Whatever is at work well after that has overrun.
  static Clock::time_point lastDeadline();
  /// Has the first thread that minds a budget after `when` call `action`, which must not throw. It needs no timer.
  static void callOnceAfter(Clock::time_point when, void (*action)());

  unsigned jobs() const;
  double secondsSpent() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  struct Overrun : std::runtime_error {
    Overrun(const Budget& of, const char* reason) : std::runtime_error(reason), budget(&of) {}
    const Budget* budget;
  };

  class Enforcement {
   public:
    explicit Enforcement(const Budget& budget);
    Enforcement(const Enforcement&) = delete;
    Enforcement& operator=(const Enforcement&) = delete;
    ~Enforcement();

    static void look();

   private:
    const Budget& budget_;
    Enforcement* outer_;
  };

  static inline thread_local Enforcement* innermost_ = nullptr;
  static inline thread_local int64_t ticksLeft_ = 0;

  const Budget* parent_ = nullptr;
  const std::atomic<bool>* interrupt_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  Clock::time_point start_ = Clock::now();
  std::optional<double> seconds_;
  std::optional<uint64_t> memoryBytes_;
  std::atomic<unsigned> jobs_ = UINT32_MAX;  // Which stands for as many as the parent or the machine has.
};

}  // namespace fsmcheck
