#include "tools/runs/shown.hpp"

#include <algorithm>

#include "model/chart.hpp"

namespace fsmcheck {

std::vector<uint32_t> shownSlots(const model::Model& model) {
  std::vector<uint32_t> slots;
  for (const model::Machine& machine : model.machines) {
    slots.push_back(machine.control);
    if (!machine.chart) continue;
    for (const model::Chart::Region& region : machine.chart->regions) {
      if (region.slot != kNone && region.slot != machine.control) slots.push_back(region.slot);
    }
  }
  for (const model::Variable& variable : model.variables) {
    for (uint32_t i = 0; i < variable.size(); ++i) slots.push_back(variable.firstSlot + i);
  }
  return slots;
}

std::vector<Number> looksOf(const System& system, std::span<const uint32_t> shownSlots, const Step& step) {
  std::vector<Number> looks;
  if (!step.firings.empty()) looks = argumentsOf(system, step);
  looks.reserve(looks.size() + shownSlots.size() + step.outputs.size() + 1);
  for (const uint32_t slot : shownSlots) looks.push_back(step.after[slot]);
  looks.insert(looks.end(), step.outputs.begin(), step.outputs.end());
  std::sort(looks.end() - std::ssize(step.outputs), looks.end());
  looks.emplace_back(step.event);
  return looks;
}

Term isEvent(const LoadedSpec& spec, uint32_t event, std::span<const Number> arguments) {
  Terms& store = *spec.system.terms;
  std::vector<Term> conditions;
  if (event == kNone) {
    for (const Action& action : spec.system.actions) {
      if (action.event != kNone) conditions.push_back(!store.leaf(Role::Event, action.event));
    }
    return store.all(conditions);
  }
  conditions.push_back(store.leaf(Role::Event, event));
  for (size_t i = 0; i < arguments.size(); ++i) {
    conditions.push_back(equal(spec.model.events[event].parameters[i].term, arguments[i]));
  }
  return store.all(conditions);
}

Term givesExactly(const LoadedSpec& spec, std::span<const uint32_t> outputs) {
  Terms& store = *spec.system.terms;
  std::vector<Term> conditions;
  for (uint32_t i = 0; i < spec.model.outputs.size(); ++i) {
    const Term gives = store.leaf(Role::Output, i);
    conditions.push_back(std::count(outputs.begin(), outputs.end(), i) > 0 ? gives : !gives);
  }
  return store.all(conditions);
}

void dropColumn(Trace& trace, std::string_view name) {
  const auto isIt = [&](const Trace::Column& column) { return !column.isMachine && column.name == name; };
  const ptrdiff_t index = std::ranges::find_if(trace.columns, isIt) - trace.columns.begin();
  if (index == std::ssize(trace.columns)) return;
  trace.columns.erase(trace.columns.begin() + index);
  for (std::vector<Value>& state : trace.states) state.erase(state.begin() + index);
}

std::vector<Number> argumentsOf(const System& system, const Step& step) {
  const Firing& firing = step.firings.front();
  std::vector<Number> values;
  for (const Term argument : system.actions[firing.action].arguments) values.push_back(firing.valueOf(argument));
  return values;
}

}  // namespace fsmcheck
