#include "system/goal.hpp"

namespace fsmcheck {

std::vector<Term> termsOf(const Goal& goal) {
  std::vector<Term> terms;
  if (const auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    terms = {reach->state, reach->step};
  } else if (const auto* stranded = std::get_if<StrandedGoal>(&goal.what)) {
    terms = {stranded->premise, stranded->target};
  } else {
    const auto& trace = std::get<TraceGoal>(goal.what);
    terms = {trace.finish};
    for (const Promise& promise : trace.promises) {
      terms.insert(terms.end(), {promise.step, promise.last});
      if (!promise.fulfils.isNull()) terms.push_back(promise.fulfils);
    }
    for (const FairnessCondition& item : trace.fairness) terms.insert(terms.end(), {item.taken, item.enabled});
  }
  for (const Latch& latch : goal.latches) terms.push_back(latch.next);
  if (goal.stopwatch) terms.insert(terms.end(), {goal.stopwatch->restart, goal.stopwatch->matters});
  return terms;
}

}  // namespace fsmcheck
