#include "certify/witness.hpp"

#include <algorithm>

#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "system/waits.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

bool isFair(const FairnessCondition& item, const Observed& observed, size_t loop, size_t length) {
  size_t enabled = 0;
  for (size_t position = loop; position < length; ++position) {
    if (observed.holds(item.taken, position)) return true;
    enabled += observed.value(item.enabled, position, {}, item.readAt()).isTrue();
  }
  return item.strong ? enabled == 0 : enabled < length - loop;
}

bool meets(const TraceGoal& goal, const Observed& observed, const Execution& execution) {
  const size_t last = execution.steps.size();
  if (execution.loop) {
    const size_t loop = *execution.loop;
    const auto fair = [&](const FairnessCondition& item) { return isFair(item, observed, loop, last); };
    if (!goal.lassos || !observed.sameLatches(loop, last)) return false;
    if (!std::all_of(goal.fairness.begin(), goal.fairness.end(), fair)) return false;
  } else if (!observed.holds(goal.finish, last)) {
    return false;
  }
  return positionsMeeting(goal, observed, execution).front();
}

/// For a loop that closes only on the variables that can influence a step or the goal.
std::optional<Execution> executeLoosely(const System& system, const Goal& goal, Path path) {
  const size_t loop = std::exchange(path.loop, std::nullopt).value();
  std::optional<Execution> execution = execute(system, path);
  if (!execution || execution->faults() || loop >= execution->steps.size()) return std::nullopt;
  execution->loop = loop;
  const bool closes =
      agreeOn(relevantVariables(system, termsOf(goal)), execution->state(loop), execution->steps.back().after);
  return closes ? execution : std::nullopt;
}

}  // namespace

bool meets(const Goal& goal, const Execution& execution) {
  const size_t length = execution.steps.size();
  if (goal.bound && execution.length() > goal.bound) return false;
  if (execution.faults()) return goal.faults;
  if (execution.timed && !pausesRightly(goal, execution)) return false;
  const Observed observed(goal, execution);
  if (const auto* trace = std::get_if<TraceGoal>(&goal.what)) {
    return (!trace->exactLength || execution.length() == goal.bound) && meets(*trace, observed, execution);
  }
  if (execution.loop) return false;
  if (const auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    return observed.holds(reach->state, length) || (length > 0 && observed.holds(reach->step, length - 1));
  }
  const auto& stranded = std::get<StrandedGoal>(goal.what);
  return observed.holds(stranded.premise, length) && !observed.holds(stranded.target, length);
}

Observed::Observed(const Goal& goal, const Execution& execution) : execution_(execution) {
  if (goal.latches.empty()) return;
  for (size_t position = 0; position <= execution.steps.size(); ++position) {
    std::vector<bool> values;
    values.reserve(goal.latches.size());
    for (const Latch& latch : goal.latches)
      values.push_back(position == 0 ? latch.initial : holds(latch.next, position - 1));
    latches_.push_back(std::move(values));
    if (!goal.stopwatch) continue;
    Number since = 0;
    if (position > 0) {
      const Step& step = execution.steps[position - 1];
      since = !holds(goal.stopwatch->restart, position - 1) ? stopwatch_.back() + step.wait()
              : goal.stopwatch->startsOnArrival             ? 0
                                                            : step.wait() - step.held();
    }
    stopwatch_.push_back(std::move(since));
  }
}

Number Observed::value(Term term, size_t position, const std::vector<bool>& owed, ReadAt at) const {
  const Step* step = position < execution_.steps.size() ? &execution_.steps[position] : nullptr;
  const Number wait = at == ReadAt::Arrival ? 0 : step ? step->held() : execution_.lastWait;
  if (const System* timed = execution_.timed; timed && term.mentionsEnabled())
    term = withEnabledAt(*timed, term, advanced(*timed, execution_.state(position), wait));
  return evaluate(term, [&](Term leaf) -> Number {
    if (leaf.isClock() && !leaf.is(Role::After))
      return (leaf.is(Role::Latch) ? stopwatch_[position] : execution_.state(position)[leaf.index()]) + wait;
    if (leaf.is(Role::Latch)) return latches_[position][leaf.index()];
    if (leaf.is(Role::Promise)) return owed[leaf.index()];
    if (execution_.timed && leaf == pausing(leaf.store())) return step && step->isPause();
    return valueOf(leaf, execution_.state(position), step);
  });
}

std::optional<Execution> certify(const System& system, const Goal& goal, const Path& path) {
  std::optional<Execution> execution = execute(system, path);
  if (!execution && path.loop && !goal.bound && !system.timing) execution = executeLoosely(system, goal, path);
  if (execution && !meets(goal, *execution)) execution.reset();
  return execution;
}

}  // namespace fsmcheck
