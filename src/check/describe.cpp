#include "check/describe.hpp"

#include <algorithm>

#include "base/diagnostics.hpp"
#include "check/assumptions.hpp"
#include "check/messages.hpp"
#include "model/chart.hpp"
#include "model/data/text.hpp"
#include "system/timing.hpp"

namespace fsmcheck {
namespace {

Value describeMachine(const model::Machine& machine, const State& state) {
  Value list{Value::Kind::List};
  for (const uint32_t leaf : model::activeLeaves(machine, state)) {
    list.items.push_back({Value::Kind::Name, machine.states[leaf].name});
  }
  std::sort(list.items.begin(), list.items.end(), [](const Value& a, const Value& b) { return a.text < b.text; });
  return list.items.size() == 1 ? std::move(list.items.front()) : std::move(list);
}

std::vector<Value> describeState(const LoadedSpec& spec, const State& state) {
  const model::Model& model = spec.model;
  std::vector<Value> values;
  values.reserve(model.machines.size() + model.variables.size());
  for (const model::Machine& machine : model.machines) {
    if (!machine.isStateless) values.push_back(describeMachine(machine, state));
  }
  for (const model::Variable& variable : model.variables)
    values.push_back(model::shownValue(*variable.type, std::span(state).subspan(variable.firstSlot)));
  if (const auto& timing = spec.system.timing) values.push_back({Value::Kind::Real, state[timing->now()].toString()});
  return values;
}

}  // namespace

Value describe(const Number& value, Sort sort, const model::Labels& labels) {
  if (labels) return {Value::Kind::Name, (*labels)[value.small()]};
  if (sort == Sort::Bool) return {Value::Kind::Bool, value.isTrue() ? "true" : "false"};
  return {sort == Sort::Int ? Value::Kind::Int : Value::Kind::Real, value.toString()};
}

std::vector<Argument> describe(std::span<const Number> values, std::span<const model::Parameter> parameters) {
  std::vector<Argument> arguments;
  for (size_t i = 0; i < values.size();) {
    const model::Parameter& first = parameters[i];
    const model::Type& type = *first.argument->type;
    // A comparison of two specs gives an enum the members of both.
    arguments.push_back({first.argument->name, type.isScalar() ? describe(values[i], first.term.sort(), first.labels)
                                                               : model::shownValue(type, values.subspan(i))});
    i += type.width;
  }
  return arguments;
}

TraceStep describe(const LoadedSpec& spec, const Step& step, const Locate& locate) {
  const model::Model& model = spec.model;
  TraceStep described{.isWait = step.isPause()};
  if (step.event != kNone) {
    const model::Event& event = model.events[step.event];
    described.event = event.name;
    std::vector<Number> values;
    for (const model::Parameter& parameter : event.parameters)
      values.push_back(step.firings.front().valueOf(parameter.term));
    described.arguments = describe(values, event.parameters);
  }
  for (const uint32_t output : step.outputs) described.outputs.push_back(model.outputs[output].name);
  for (const uint32_t index : step.transitions) {
    const model::Transition& transition = model.transitions[index];
    described.by.push_back(
        {index, model.machines[transition.machine].name, locate ? locate(index) : transition.place.location()});
  }
  return described;
}

Trace describe(const LoadedSpec& spec, const Execution& execution, const Locate& locate) {
  const model::Model& model = spec.model;
  Trace trace{.loop = execution.loop};
  for (const model::Machine& machine : model.machines) {
    trace.machines.push_back(machine.name);
    if (!machine.isStateless) trace.columns.push_back({machine.name, true});
  }
  trace.messages = messagesOf(spec, execution);
  std::vector<std::pair<size_t, uint32_t>> clocks;  // Their columns and slots.
  for (const model::Variable& variable : model.variables) {
    const bool isClock = spec.system.timing && spec.system.variables[variable.firstSlot].term.isClock();
    if (isClock) clocks.emplace_back(trace.columns.size(), variable.firstSlot);
    trace.columns.push_back({.name = variable.name, .isClock = isClock});
  }
  if (spec.system.timing) {
    const bool isTaken = std::ranges::count(trace.columns, "time", &Trace::Column::name) > 0;
    trace.columns.push_back({.name = isTaken ? "(time)" : "time", .isTime = true});
  }
  trace.states.reserve(execution.steps.size() + 1);
  trace.steps.reserve(execution.steps.size());
  trace.states.push_back(describeState(spec, execution.start));
  for (const Step& step : execution.steps) {
    trace.steps.push_back(describe(spec, step, locate));
    if (!step.fault) {
      const State& before = execution.state(trace.steps.size() - 1);
      for (const auto& [column, slot] : clocks) {
        if (step.after[slot] != before[slot] + step.wait()) trace.steps.back().resets.push_back(column);
      }
      trace.states.push_back(describeState(spec, step.after));
      continue;
    }
    // A clash between two machines has no one place of its own.
    const bool isPlaced = step.fault->place.source || step.transitions.empty();
    const Place place = isPlaced ? step.fault->place : model.transitions[step.transitions.back()].place;
    trace.fault = diagnose(Diagnostic::Severity::Error, place, step.fault->message);
  }
  if (execution.lastWait > 0) {
    trace.steps.push_back({.isWait = true});
    trace.states.push_back(
        describeState(spec, advanced(spec.system, execution.state(execution.steps.size()), execution.lastWait)));
  }
  addAssumptions(spec, execution, trace);
  if (spec.origin.xstate && !execution.unsettledStart.empty()) trace.execution = std::make_shared<Execution>(execution);
  return trace;
}

}  // namespace fsmcheck
