#include "portfolio/trim.hpp"

#include <algorithm>

#include "certify/witness.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

/// The steps from `first` on that are still possible from `state`, which is left where they lead.
std::vector<const Step*> survivors(const System& system, const Execution& execution, size_t first, State& state) {
  std::vector<const Step*> kept;
  for (const Step& step : std::span(execution.steps).subspan(first)) {
    if (!isEnabled(system, state, step.firings.front())) continue;
    Step again{.after = state};
    const bool fires = std::all_of(step.firings.begin(), step.firings.end(), [&](const Firing& firing) {
      if (again.fault || !isEnabled(system, again.after, firing)) return false;
      fire(system, firing, again);
      return true;
    });
    if (!fires || evaluate(system.unsettled, again.after).isTrue()) continue;
    kept.push_back(&step);
    state = std::move(again.after);
  }
  return kept;
}

}  // namespace

void trim(const System& system, const Goal& goal, Answer& answer) {
  const auto* reach = std::get_if<ReachGoal>(&goal.what);
  if (!reach) return;
  const bool endsInState = answer.verdict == Verdict::Found && reach->step.isFalse() && goal.latches.empty();
  const auto isVisible = [&](const Firing& firing) { return !system.actions[firing.action].internal; };
  const Path start{
      answer.path.start,
      {answer.path.firings.begin(), std::find_if(answer.path.firings.begin(), answer.path.firings.end(), isVisible)}};

  // Long stretches go first, since a long witness is mostly wandering.
  constexpr size_t kShort = 64;
  int64_t work = 40'000;
  for (size_t stretch = answer.witness->steps.size() > kShort ? answer.witness->steps.size() / 4 : 1; stretch > 0;
       stretch /= 2) {
    for (size_t at = 0; at + stretch <= answer.witness->steps.size() && work > 0;) {
      const Execution& execution = *answer.witness;
      State state = execution.state(at);
      const std::vector<const Step*> rest = survivors(system, execution, at + stretch, state);
      work -= std::ssize(execution.steps) - static_cast<int64_t>(at);
      std::optional<Execution> shorter;
      Path path;
      if (!endsInState || evaluate(reach->state, state).isTrue()) {
        path = start;
        const auto append = [&](const Step& step) {
          path.firings.insert(path.firings.end(), step.firings.begin(), step.firings.end());
        };
        std::for_each_n(execution.steps.begin(), at, append);
        for (const Step* step : rest) append(*step);
        shorter = certify(system, goal, path);
        work -= std::ssize(path.firings);
      }
      if (!shorter || shorter->faults() != execution.faults()) {
        at += stretch;
        continue;
      }
      answer.witness = std::move(shorter);
      answer.path = std::move(path);
    }
  }
}

}  // namespace fsmcheck
