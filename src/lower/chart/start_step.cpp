#include "lower/chart/start_step.hpp"

#include "lower/chart/hidden.hpp"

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
  return start;
}

}  // namespace fsmcheck::chart
