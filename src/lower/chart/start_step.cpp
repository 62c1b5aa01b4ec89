#include "lower/chart/start_step.hpp"

#include "lower/chart/hidden.hpp"
#include "system/timing.hpp"

namespace fsmcheck::chart {

System startAsStep(const System& system) {
  System start = system;
  const Term begun = addHiddenFlag(start, "begun", false);
  const Term yes = start.terms->boolean(true);
  std::erase_if(start.actions, [](const Action& action) { return !action.internal; });
  const uint32_t begin =
      addEffect(start, {.assignments = {{begun.index(), yes, yes}}, .transitions = start.startEntries});
  start.actions.push_back({.parts = {{.moves = {{.guard = !begun, .effect = begin}}}}});
  start.unsettled = begun && start.unsettled;
  start.fairness.clear();
  if (system.timing)
    start.timing = std::make_shared<const Timing>(Timing{system.timing->clocks, system.timing->invariants, yes});
  return start;
}

Path startOf(const System& system, const Path& asStep) {
  std::vector<uint32_t> internal;
  for (uint32_t i = 0; i < system.actions.size(); ++i) {
    if (system.actions[i].internal) internal.push_back(i);
  }
  Path path{{asStep.start.begin(), asStep.start.end() - 1}, {asStep.firings.begin() + 1, asStep.firings.end()}};
  for (Firing& firing : path.firings) firing.action = internal[firing.action];
  return path;
}

}  // namespace fsmcheck::chart
