// Every constant is whole, so the tightest bound is too, and bisection finds it.
#include "check/tightest.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "model/deadline.hpp"
#include "system/monitor.hpp"

namespace fsmcheck {
namespace {

/// The least time from `low` to `high` of which `isPast` holds. It holds of `high`, and of each time after one that it
/// does.
int64_t firstPast(int64_t low, int64_t high, absl::FunctionRef<bool(int64_t)> isPast) {
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    isPast(middle) ? high = middle : low = middle + 1;
  }
  return high;
}

}  // namespace

void addTightestBound(const LoadedSpec& spec, Portfolio& portfolio, std::span<const Formula> claims,
                      const Budget& budget, Result& result) {
  const model::Deadline asked = model::deadlineOf(claims[0]).value();
  const auto differs = [&](const Formula& claim) {
    const model::Deadline other = model::deadlineOf(claim).value();
    return other.isLasting != asked.isLasting || other.time != asked.time;
  };
  if (std::any_of(claims.begin(), claims.end(), differs)) return;
  const auto note = [&](std::string text) {
    result.notes.push_back(diagnose(Diagnostic::Severity::Note, claims[0].place, std::move(text)));
  };
  // With more time an `eventually` comes to pass, and an `always` to fail.
  const auto isPast = [&](int64_t time) {
    Enabledness enabledness(spec.system);
    return asked.isLasting == std::any_of(claims.begin(), claims.end(), [&](const Formula& claim) {
             const Goal goal = counterexampleGoal(spec.system, enabledness, model::withTime(claim, time), result.steps);
             const Answer answer = portfolio.solve(goal, budget, result.name);
             if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
             return answer.witness.has_value();
           });
  };

  const bool fails = result.verdict == Verdict::Found;
  int64_t low = 0;
  int64_t high = asked.time;
  try {
    constexpr int64_t kMostFactor = 1000;
    const int64_t most = std::min(kLargestTime, kMostFactor * std::max<int64_t>(asked.time, 100));
    for (bool found = asked.isLasting == fails; !found; found = isPast(high)) {
      low = high + 1;
      if (low > most) return note(fmt::format("it {} with a time of {} too", fails ? "fails" : "holds", high));
      high = std::min(4 * high + 1, most);
    }
    high = firstPast(low, high, isPast);
  } catch (const Undecided& stop) {
    if (!fails) note(fmt::format("the tightest bound is unknown: {}", stop.what()));
    return;
  }
  if (asked.isLasting && high == 0) return note("it fails with a time of 0 too");
  result.tightest = asked.isLasting ? high - 1 : high;
  note(fails ? fmt::format("it is missed by {}: the tightest bound is {}", std::abs(*result.tightest - asked.time),
                           *result.tightest)
             : fmt::format("the tightest bound is {}", *result.tightest));
}

}  // namespace fsmcheck
