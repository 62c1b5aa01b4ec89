#include "system/goal.hpp"

namespace fsmcheck {

void forEachTerm(Goal& goal, absl::FunctionRef<void(Term&)> visit) {
  const auto each = [&](auto&... terms) { (visit(terms), ...); };
  if (auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    each(reach->state, reach->step);
  } else if (auto* stranded = std::get_if<StrandedGoal>(&goal.what)) {
    each(stranded->premise, stranded->target);
  } else {
    auto& trace = std::get<TraceGoal>(goal.what);
    each(trace.finish);
    for (Promise& promise : trace.promises) {
      each(promise.step, promise.last);
      if (!promise.fulfils.isNull()) each(promise.fulfils);
    }
    for (FairnessCondition& item : trace.fairness) each(item.taken, item.enabled);
  }
  for (Latch& latch : goal.latches) each(latch.next);
  if (goal.stopwatch) each(goal.stopwatch->restart, goal.stopwatch->matters);
}

std::vector<Term> termsOf(Goal goal) {
  std::vector<Term> terms;
  forEachTerm(goal, [&](Term term) { terms.push_back(term); });
  return terms;
}

bool agreeOn(const std::vector<bool>& chosen, std::span<const Number> a, std::span<const Number> b) {
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i] && a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace fsmcheck
