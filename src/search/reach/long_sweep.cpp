#include "search/reach/long_sweep.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

View viewOf(const LongSweep::Scope& scope) { return {.latches = scope.latches, .slice = !scope.countsStates}; }

}  // namespace

LongSweep::LongSweep(const System& system, Scope scope, const Budget& budget)
    : scope_(std::move(scope)),
      mayReorder_(!scope_.countsStates && scope_.latches.empty() &&
                  std::all_of(scope_.goals.begin(), scope_.goals.end(),
                              [](const ReachGoal& goal) { return goal.step.isFalse(); })),
      narrowing_(system, observing(viewOf(scope_), scope_.goals), budget, mayReorder_) {
  mayReorder_ &= narrowing_.simplifies();
  std::vector<Term> wanted;
  for (const ReachGoal& goal : scope_.goals) wanted.push_back(goal.state);
  if (mayReorder_) visible_ = visibleParts(system, wanted);
}

void LongSweep::compile(const Budget& budget) {
  std::vector<ReachGoal> goals;
  for (const auto& [state, step] : scope_.goals)
    goals.push_back({narrowing_.translate(state), narrowing_.translate(step)});
  View view = viewOf(scope_);
  view.isLong = narrowing_.simplifies();
  for (Latch& latch : view.latches) latch.next = narrowing_.translate(latch.next);
  Space& space = watches_.emplace(narrowing_.system(), goals, std::move(view)).space;
  if (scope_.isSymmetric && symmetries_.emplace(space).isEmpty()) symmetries_.reset();
  if (mayReorder_) stubborn_ = StubbornSets::make(space, narrowing_.translate(visible_), scope_.reducing, budget);
}

void LongSweep::discard() {
  exact_.reset();
  reduced_.reset();
  stubborn_.reset();
  symmetries_.reset();
  watches_.reset();
}

void LongSweep::review(bool endsAtFault, Effort& effort) {
  isIntact_ = false;
  for (const std::optional<Sweep>* sweep : {&exact_, &reduced_}) {
    if (!*sweep || !(*sweep)->hit((*sweep)->faults())) continue;
    if (narrowing_.widensAt(watches_->space, (*sweep)->hit((*sweep)->faults())->state.data(), *effort.budget)) {
      discard();
    } else if (!endsAtFault && (narrowing_.guesses() || stubborn_)) {
      // A sweep notes only its first fault, which would hide a wrong guess, and a stubborn set may not fault.
      discard();
      narrowing_.stopGuessing();
      mayReorder_ = false;
    }
  }
  if (!watches_) compile(*effort.budget);
  isIntact_ = true;
  const Symmetries* symmetries = symmetries_ ? &*symmetries_ : nullptr;
  if (!exact_ || !exact_->isIntact()) exact_.emplace(*watches_, effort, Sweep::Pruning{symmetries});
  if (stubborn_ && (!reduced_ || !reduced_->isIntact()))
    reduced_.emplace(*watches_, effort, Sweep::Pruning{symmetries, stubborn_.get()});
}

void LongSweep::advance(Sweep& sweep, Effort& effort, std::vector<uint32_t> wanted, Headway* headway) const {
  if (narrowing_.guesses() && !sweep.hit(sweep.faults())) wanted.push_back(sweep.faults());
  sweep.advance(effort, wanted, headway);
}

}  // namespace fsmcheck::search
