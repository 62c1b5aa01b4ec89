#include "system/waits.hpp"

#include <algorithm>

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
                                : store.boolean(false);
  };
  TermMap<Term> done;
  return rewrite(step, store, replace, done);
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

}  // namespace fsmcheck
