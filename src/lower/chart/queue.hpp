// The events that a statechart has raised and not yet taken, in hidden variables.
#pragma once

#include <span>
#include <vector>

#include "lower/chart/focus.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

/// Each place holds 1 more than an event's position in `events`, or 0. The full places come first.
class Queue {
 public:
  /// No chart has more events waiting than this. Where its queue needs more, the step faults.
  static constexpr uint32_t kMaxLength = 64;

  Queue() = default;
  /// `length` is what the chart needs, or kNone.
  Queue(const model::Machine& machine, std::vector<uint32_t> events, uint32_t length, System& system);

  const std::vector<uint32_t>& events() const { return events_; }
  /// Each needs some event to be queued.
  Term isEmpty() const { return equal(places_.front(), Number(0)); }
  Term startsWith(uint32_t event) const { return equal(places_.front(), codeOf(event)); }

  void assumeEmpty(Focus& focus) const;
  /// Adds to an effect: taking the first event out if `pops`, adding those raised, and emptying it where `finished`.
  void update(const Focus& focus, bool pops, std::span<const Mark> raised, Term finished, Effect& effect) const;

 private:
  /// 0 for an event that nothing takes.
  Number codeOf(uint32_t event) const;

  std::vector<uint32_t> events_;  // In order.
  std::vector<Term> places_;
  bool mayOverflow_ = false;
};

}  // namespace fsmcheck::chart
