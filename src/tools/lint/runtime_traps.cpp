// Faults in a machine that come from the tool that runs it.
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/atoms.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

void checkGv2fsmStart(Linter& linter, const model::Machine& machine) {
  const std::vector<Number>& initial = linter.model.slots[machine.control].initial;
  if (initial.size() != 1 || initial[0] == 0) return;
  const model::State& first = machine.states.front();
  const std::string& start = machine.states[initial[0].small()].name;
  linter.report(
      "gv2fsm-start",
      {first.place,
       fmt::format("the initial state is '{}', but gv2fsm's code starts at the first node, '{}'", start, first.name),
       fmt::format("name '{}' first", start)},
      "the order of the nodes");
}

/// What `onEnd` returns is not read, so a state is taken to end with any value that some transition names.
void checkJadeExits(Linter& linter, uint32_t index) {
  const model::Model& model = linter.model;
  const model::Machine& machine = model.machines[index];
  std::set<uint32_t> named;
  std::vector<std::set<uint32_t>> handled(machine.states.size());
  for (const model::Transition& row : model.transitions) {
    if (row.machine != index || row.source >= handled.size()) continue;
    handled[row.source].insert(row.event);
    if (row.event < model.events.size() && model.behaviours[row.behaviour].guardText.empty()) named.insert(row.event);
  }
  for (uint32_t state = 0; state < machine.states.size(); ++state) {
    if (machine.states[state].terminal || handled[state].contains(model::Transition::kElse)) continue;
    std::vector<std::string_view> missing;
    for (const uint32_t event : named) {
      if (!handled[state].contains(event)) missing.push_back(model.events[event].name);
    }
    if (missing.empty()) continue;
    const model::State& at = machine.states[state];
    Probe::Wording wording{
        at.place,
        fmt::format("'{}' has no transition for the exit value {}, so JADE throws if it ends with that", at.name,
                    fmt::join(missing, " or ")),
        "register a default transition for it"};
    linter.add({"jade-no-match",
                at.place,
                {nullptr, state},
                fmt::format("whether '{}' is ever reached", at.name),
                [goal = linter.reaching(model::isIn(model, index, state))] { return goal; },
                [wording](const Execution&) { return wording; }});
  }
}

}  // namespace

void findRuntimeTraps(Linter& linter) {
  const LoadedSpec& spec = linter.spec;
  if (spec.origin.startsAtFirstState && spec.options.initial.empty())
    checkGv2fsmStart(linter, spec.model.machines.front());
  if (spec.origin.throwsOnUnhandled) checkJadeExits(linter, 0);
}

}  // namespace fsmcheck
