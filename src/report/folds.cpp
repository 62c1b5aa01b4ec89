#include "report/folds.hpp"

#include <algorithm>

namespace fsmcheck::report {
namespace {

constexpr size_t kLongestPeriod = 12;
constexpr size_t kLeastHidden = 10;

/// With the same arguments, so that a folded trace still says exactly what to send.
bool isRepeatOf(const TraceStep& a, const TraceStep& b) {
  return a.event == b.event && a.isWait == b.isWait && a.outputs == b.outputs &&
         a.assumptions.size() == b.assumptions.size() &&
         std::ranges::equal(a.arguments, b.arguments, {}, &Argument::value, &Argument::value) &&
         std::ranges::equal(a.by, b.by, {}, &TakenTransition::index, &TakenTransition::index);
}

}  // namespace

std::vector<Fold> foldsOf(const Trace& trace) {
  const std::vector<TraceStep>& steps = trace.steps;
  const auto endsStretch = [&](size_t step) {
    return step == trace.loop || (trace.failure && step == trace.failure->step);
  };
  std::vector<Fold> folds;
  for (size_t start = 0; start < steps.size();) {
    Fold best;
    for (size_t period = 1; period <= kLongestPeriod; ++period) {
      size_t end = start + period;
      while (end < steps.size() && !endsStretch(end) && isRepeatOf(steps[end], steps[end - period])) ++end;
      const size_t rounds = std::max<size_t>((end - start) / period, 2) - 2;
      if (rounds > 1 && rounds * period > best.rounds * best.period) best = {start + period + 1, rounds, period};
    }
    if (best.rounds * best.period < kLeastHidden) {
      ++start;
      continue;
    }
    folds.push_back(best);
    start = best.last() + best.period;
  }
  return folds;
}

}  // namespace fsmcheck::report
