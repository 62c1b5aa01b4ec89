#include "search/reach/watches.hpp"

namespace fsmcheck::search {

View observing(View view, std::span<const ReachGoal> goals) {
  for (const ReachGoal& goal : goals) view.observed.insert(view.observed.end(), {goal.state, goal.step});
  return view;
}

Watches::Watches(const System& system, std::span<const ReachGoal> goals, View view)
    : space(system, observing(std::move(view), goals)), goals_(goals.begin(), goals.end()) {
  Dispatch::Builder states(space.compiler());
  for (uint32_t i = 0; i < goals.size(); ++i) {
    for (const Term way : split(Op::Or, goals[i].state)) states.add(i, way);
    if (!goals[i].step.isFalse()) inSteps.emplace_back(i, space.compiler().condition(goals[i].step));
  }
  inStates = states.build();
}

uint32_t Watches::find(const ReachGoal& goal) const {
  for (uint32_t i = 0; i < goals_.size(); ++i) {
    if (goals_[i].state == goal.state && goals_[i].step == goal.step) return i;
  }
  return kNone;
}

}  // namespace fsmcheck::search
