// Sorting a statechart's transitions by what triggers them.
#include "system/chart/triggers.hpp"

namespace fsmcheck::chart {

Triggers::Triggers(const model::Model& model, const Chart& chart) {
  for (uint32_t i = 0; i < chart.routes.size(); ++i) {
    const uint32_t transition = chart.firstTransition + i;
    const uint32_t source = sourceOf(model, chart, transition);
    const uint32_t event = model.transitions[transition].event;
    if (event == model::Transition::kSilent) {
      (chart.routes[i].eventless ? eventless : silent).first[source].push_back(transition);
    } else if (event != model::Transition::kElse) {
      byEvent[event].first[source].push_back(transition);
    } else {
      for (const uint32_t any : chart.alphabet) {
        (chart.rules == Chart::Rules::Tiers ? byEvent[any].fallback : byEvent[any].first)[source].push_back(transition);
      }
    }
  }
}

}  // namespace fsmcheck::chart
