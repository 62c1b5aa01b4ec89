#include "tools/lint/dialect.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include "model/chart.hpp"

namespace fsmcheck {

Dialect dialectOf(const model::Machine& machine) {
  const Source* source = machine.states.front().place.source;
  const bool isForeign = machine.chart && machine.chart->rules != model::Chart::Rules::Tiers && source &&
                         !absl::EndsWithIgnoreCase(source->path(), ".fsm");
  if (!isForeign) return Dialect::Spec;
  return machine.chart->rules == model::Chart::Rules::Xstate ? Dialect::Xstate : Dialect::Scxml;
}

std::string transitionInWords(const model::Model& model, uint32_t transition) {
  const model::Transition& row = model.transitions[transition];
  const model::Machine& machine = model.machines[row.machine];
  const bool isXstate = dialectOf(machine) == Dialect::Xstate;
  const bool hasSource = row.source < machine.states.size();
  const std::string source = hasSource ? fmt::format("'{}'", machine.states[row.source].name) : "the machine";
  const auto of = [&](std::string_view what) { return fmt::format("the {} of {}", what, source); };
  if (row.event == model::Transition::kSilent) return of(isXstate ? "'always' transition" : "eventless transition");

  const auto sharesPlace = [&](const model::Transition& other) {
    return !other.added && other.place.source == row.place.source && other.place.offset == row.place.offset &&
           other.event != row.event;
  };
  if (row.event == model::Transition::kElse || std::ranges::any_of(model.transitions, sharesPlace))
    return of(isXstate ? "wildcard transition" : "transition");
  const std::string& event = model.events[row.event].name;
  if (isXstate && hasSource && machine.chart->nodes[row.source].doneEvent == row.event) return of("onDone");
  if (isXstate && machine.chart->timeouts.contains(row.event)) return of("'after' transition");
  if (isXstate && event.starts_with("done.invoke.")) return of("invoke's onDone");
  if (isXstate && event.starts_with("error.invoke.")) return of("invoke's onError");
  return fmt::format("the transition on '{}' in {}", event, source);
}

}  // namespace fsmcheck
