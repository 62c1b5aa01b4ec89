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
  // With no time it is plain liveness, though fairness is no help against a deadline.
  const auto failsWith = [&](std::optional<int64_t> time) {
    Enabledness enabledness(spec.system);
    return std::any_of(claims.begin(), claims.end(), [&](const Formula& claim) {
      Goal goal = counterexampleGoal(spec.system, enabledness, model::withTime(claim, time), result.steps);
      if (auto* trace = std::get_if<TraceGoal>(&goal.what)) trace->fairness.clear();
      const Answer answer = portfolio.solve(goal, budget, result.name);
      if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
      return answer.witness.has_value();
    });
  };
  // With more time an `eventually` comes to pass, and an `always` to fail.
  const auto isPast = [&](int64_t time) { return failsWith(time) == asked.isLasting; };

  const bool fails = result.verdict == Verdict::Found;
  int64_t low = 0;
  int64_t high = asked.time;
  try {
    if (asked.isLasting != fails) {
      // A loop that puts it off would be unrolled for as long as the time is.
      if ((fails && !result.steps && failsWith(std::nullopt)) || !isPast(kLargestTime))
        return note(fails ? "no time is long enough" : "it holds however long the time is");
      do {
        low = high + 1;
        high = std::min(2 * high + 1, kLargestTime);
      } while (!isPast(high));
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
