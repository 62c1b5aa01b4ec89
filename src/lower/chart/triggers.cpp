// Sorting a statechart's transitions by what triggers them.
#include "lower/chart/triggers.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "lower/tiers.hpp"

namespace fsmcheck::chart {
namespace {

/// A transition becomes a move for each leaf below its source.
void requireRoom(const model::Model& model, const Chart& chart) {
  uint64_t moves = 0;
  for (uint32_t i = 0; i < chart.routes.size(); ++i) {
    const model::Transition& transition = model.transitions[chart.firstTransition + i];
    const Chart::Node& source = chart.nodes[sourceOf(model, chart, chart.firstTransition + i)];
    const uint64_t events = transition.event == model::Transition::kElse ? chart.alphabet.size() : 1;
    moves += (source.endValue - source.firstValue) * events;
    if (moves <= Tiers::kMaxMoves) continue;
    fail(transition.place,
         fmt::format("with parent states, '*' and 'else' expanded, the statechart has more than {} transitions",
                     Tiers::kMaxMoves));
  }
}

}  // namespace

Triggers::Triggers(const model::Model& model, const Chart& chart) {
  requireRoom(model, chart);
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
