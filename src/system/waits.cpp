#include "system/waits.hpp"

#include <algorithm>

#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// A step term's value at a pause, where nothing happens.
Term atPause(Term step) {
  Terms& store = step.store();
  const auto replace = [&](Term part) {
    if (!part.mentionsStep()) return part;
    if (part.op() != Op::Leaf || part.is(Role::Input)) return Term();
    return part.is(Role::After) ? store.leaf(Role::State, part.index(), part.sort(), part.range())
                                : store.boolean(part == pausing(store));
  };
  TermMap<Term> done;
  return rewrite(step, store, replace, done);
}

/// The side of each threshold that its clock is on, and the value of each Enabled.
std::vector<int> phaseAt(const System& system, const Followed& followed, const State& state) {
  std::vector<int> phase;
  for (const ClockLimit& each : followed.thresholds) {
    const Number past = state[each.clock.index()] - evaluate(each.bound, state);
    phase.push_back(past < 0 ? -1 : past > 0 ? 1 : 0);
  }
  for (const Term atom : followed.enabled) phase.push_back(withEnabledAt(system, atom, state).isTrue() ? 1 : 0);
  return phase;
}

/// Waits up to `most`, in order, after which every phase occurs that does by then.
std::vector<Number> sampledWaits(const System& system, const Followed& followed, const State& state,
                                 const Number& most) {
  std::vector<Number> waits = followed.enabled.empty() ? std::vector<Number>{0} : tellingWaits(system, state);
  for (const ClockLimit& each : followed.thresholds)
    waits.push_back(evaluate(each.bound, state) - state[each.clock.index()]);
  std::erase_if(waits, [&](const Number& wait) { return wait < 0 || wait >= most; });
  std::sort(waits.begin(), waits.end());
  waits.push_back(most);
  for (size_t i = waits.size() - 1; i > 0; --i) waits.insert(waits.begin() + i, (waits[i - 1] + waits[i]) / 2);
  return waits;
}

}  // namespace

bool changesInWait(Term term) { return term.mentionsClock() || term.mentionsEnabled(); }

bool followsWaits(const Goal& goal) {
  if (std::any_of(goal.latches.begin(), goal.latches.end(), [](const Latch& each) { return changesInWait(each.next); }))
    return true;
  if (goal.stopwatch && (changesInWait(goal.stopwatch->restart) || changesInWait(goal.stopwatch->matters))) return true;
  const auto* reach = std::get_if<ReachGoal>(&goal.what);
  if (!reach) return false;
  // The stopwatch makes no pauses of its own.
  Terms& store = reach->step.store();
  const TermMap<Term> stopped = {{Stopwatch::leaf(store), store.integer(0)}};
  if (!changesInWait(substitute(reach->step, stopped))) return false;
  const Term paused = atPause(reach->step);
  return !paused.isFalse() && paused != reach->state && !simplifyGiven(reach->state, paused).isTrue();
}

Followed followedBy(const Goal& goal) {
  Followed followed;
  if (!followsWaits(goal) && !std::holds_alternative<TraceGoal>(goal.what)) return followed;
  std::vector<Term> terms = termsOf(goal);
  TermMap<Term> done;
  const auto skipEnabled = [](Term part) {
    return part.op() == Op::Enabled ? part.store().leaf(Role::Scratch, part.id()) : Term();
  };
  for (Term& term : terms) term = isolateClocks(rewrite(term, term.store(), skipEnabled, done));
  for (const Term atom : clockAtoms(terms)) {
    // One that reads an argument is compared only as its step is taken.
    const ClockLimit limit = limitOf(atom).value();
    if (limit.clock.is(Role::State) && !atom.mentionsStep() && !limit.bound.mentionsClock() &&
        !atom.mentions(Role::Scratch))
      followed.thresholds.push_back(limit);
  }
  // For the end of a trace and for fairness, one instant of a wait is enough.
  followed.enabled = subterms(termsOf(goal, ReadAt::Step));
  std::erase_if(followed.enabled, [](Term part) { return part.op() != Op::Enabled; });
  return followed;
}

bool pausesRightly(const Goal& goal, const Execution& execution) {
  const System& system = *execution.timed;
  const Followed followed = followedBy(goal);
  const size_t last = execution.steps.size();
  for (size_t position = 0; position <= last; ++position) {
    const State& state = execution.state(position);
    const auto phaseAfter = [&](const Number& wait) {
      return phaseAt(system, followed, advanced(system, state, wait));
    };
    const Number held = position < last ? execution.steps[position].held() : execution.lastWait;
    const std::vector<int> phase = phaseAfter(0);
    if (held < 0 || phaseAfter(held) != phase) return false;
    if (position == last || !execution.steps[position].isPause()) continue;
    const std::vector<Number> waits = sampledWaits(system, followed, state, execution.steps[position].wait());
    const auto change = std::ranges::find_if(waits, [&](const Number& wait) { return phaseAfter(wait) != phase; });
    if (change == waits.end() || phaseAfter(*change) != phaseAfter(waits.back())) return false;
  }
  return true;
}

}  // namespace fsmcheck
