#include "system/goal.hpp"

namespace fsmcheck {

void forEachTerm(Goal& goal, absl::FunctionRef<void(Term&, ReadAt)> visit) {
  if (auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    visit(reach->state, ReadAt::State);
    visit(reach->step, ReadAt::Step);
  } else if (auto* stranded = std::get_if<StrandedGoal>(&goal.what)) {
    visit(stranded->premise, ReadAt::State);
    visit(stranded->target, ReadAt::State);
  } else {
    auto& trace = std::get<TraceGoal>(goal.what);
    visit(trace.finish, ReadAt::State);
    for (Promise& promise : trace.promises) {
      visit(promise.step, ReadAt::Step);
      visit(promise.last, ReadAt::State);
      if (!promise.fulfils.isNull()) visit(promise.fulfils, ReadAt::Step);
    }
    for (FairnessCondition& item : trace.fairness) {
      visit(item.taken, ReadAt::Step);
      visit(item.enabled, item.readAt());
    }
  }
  for (Latch& latch : goal.latches) visit(latch.next, ReadAt::Step);
  if (!goal.stopwatch) return;
  visit(goal.stopwatch->restart, ReadAt::Step);
  visit(goal.stopwatch->matters, ReadAt::State);
}

std::vector<Term> termsOf(Goal goal, std::optional<ReadAt> only) {
  std::vector<Term> terms;
  forEachTerm(goal, [&](Term term, ReadAt at) {
    if (at == only.value_or(at)) terms.push_back(term);
  });
  return terms;
}

bool agreeOn(const std::vector<bool>& chosen, std::span<const Number> a, std::span<const Number> b) {
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i] && a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace fsmcheck
