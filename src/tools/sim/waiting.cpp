#include "tools/sim/waiting.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "system/timing.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck {

void letTimePass(const System& system, const EventSteps& steps, std::span<const RunEnd* const> from,
                 const Number& length, bool withSilentSteps, RunLayer& during, RunLayer& after) {
  const auto goOn = [&](const RunEnd& end, const Number& until) {
    const Number left = until - end.state()[system.timing->now()];
    if (allowsWait(system, end.state(), left)) {
      after.add(&end, {.firings = {{.action = Firing::kPause, .wait = left}},
                       .event = kNone,
                       .after = advanced(system, end.state(), left)});
    }
    if (!withSilentSteps || steps.silentActions().empty()) return;
    // Those at odd indices stand for all the instants between their neighbours.
    const std::vector<Number> waits = tellingWaits(system, end.state());
    const std::span<const Clock> clocks(system.timing->clocks.data(), system.timing->clocks.size() - 1);
    const bool mayBeAtBound =
        std::ranges::any_of(clocks, [&](const Clock& clock) { return end.state()[clock.variable].isInteger(); });
    for (size_t i = 0; i < waits.size() && (i % 2 == 0 ? waits[i] <= left : waits[i - 1] < left); ++i) {
      const Number wait = std::min(waits[i], left);
      const State state = advanced(system, end.state(), wait);
      for (Step& step : steps.silentFrom(state, during.isComplete)) {
        const auto isSet = [&](const Clock& clock) { return step.after[clock.variable] != state[clock.variable]; };
        if (i % 2 == 1 && std::ranges::any_of(clocks, isSet)) during.isComplete = false;
        step.firings.front().wait = wait;
        if (i != 1 || mayBeAtBound) during.add(&end, std::move(step));
      }
    }
  };
  if (from.empty()) return;
  const Number until = from.front()->state()[system.timing->now()] + length;
  for (const RunEnd* end : from) goOn(*end, until);
  constexpr size_t kMostSampled = 100;
  Number reached;
  for (size_t next = 0, idle = 0; next < during.ends.size() && idle < kMostSampled; ++next) {
    // Once runs are missed anyway, it is enough to bring the latest to the end, for as long as its time grows.
    if (!during.isComplete && next > kMostSampled) {
      next = during.ends.size() - 1;
      const Number time = during.ends[next].state()[system.timing->now()].floor();
      idle = std::exchange(reached, time) == time ? idle + 1 : 0;
    }
    goOn(during.ends[next], until);
  }
  after.isComplete &= during.isComplete;
  after.faulting = during.faulting;
}

std::vector<Step> soonestSteps(const System& system, const State& state) {
  std::vector<Step> steps = timedStepsFrom(system, state);
  absl::flat_hash_set<std::tuple<std::vector<Number>, State, std::vector<uint32_t>>> seen;
  std::erase_if(steps, [&](const Step& step) {
    State after = step.after;
    for (const Clock& clock : system.timing->clocks) after[clock.variable] = 0;
    return !seen.emplace(looksOf(system, {}, step), std::move(after), step.transitions).second;
  });
  return steps;
}

}  // namespace fsmcheck
