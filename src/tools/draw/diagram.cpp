#include "fsmcheck/diagram.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/loaded_spec.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck {
namespace {

using model::Chart;
using model::Transition;

Diagram::State::Kind kindOf(const Chart::Node& node) {
  using Kind = Diagram::State::Kind;
  if (node.isHistory()) return node.kind == Chart::Kind::DeepHistory ? Kind::DeepHistory : Kind::ShallowHistory;
  return node.kind == Chart::Kind::Parallel ? Kind::Parallel : Kind::Plain;
}

std::vector<uint32_t> shifted(std::vector<uint32_t> states, uint32_t by) {
  for (uint32_t& state : states) state += by;
  return states;
}

/// As the author wrote them. The turns of a `for` are written once.
std::string textOf(const std::vector<model::Statement>& statements) {
  std::vector<std::string_view> texts;
  for (const model::Statement& statement : statements) {
    const std::string_view text = statement.place.source ? statement.place.text() : "";
    if (!text.empty() && std::find(texts.begin(), texts.end(), text) == texts.end()) texts.push_back(text);
  }
  return fmt::format("{}", fmt::join(texts, "; "));
}

/// Its states keep their order, and the machine follows them as a chart's root does.
void addMachine(const model::Model& model, const model::Machine& machine, Diagram& diagram) {
  const uint32_t first = diagram.states.size();
  const uint32_t root = first + machine.states.size();
  for (const model::State& state : machine.states)
    diagram.states.push_back(
        {.name = state.name, .parent = root, .terminal = state.terminal, .accepting = state.accepting});
  Diagram::State& whole = diagram.states.emplace_back(Diagram::State{machine.name});
  diagram.machines.push_back(root);
  if (!machine.chart) {
    for (uint32_t state = first; state < root; ++state) whole.children.push_back(state);
    for (const Number& value : model.slots[machine.control].initial) whole.initial.push_back(first + value.small());
    return;
  }
  const Chart& chart = *machine.chart;
  for (uint32_t index = 0; index < chart.nodes.size(); ++index) {
    const Chart::Node& node = chart.nodes[index];
    Diagram::State& state = diagram.states[first + index];
    state.kind = kindOf(node);
    state.entry = textOf(node.entry);
    state.exit = textOf(node.exit);
    state.children = shifted(node.children, first);
    for (const uint32_t history : node.histories) state.children.push_back(first + history);
    if (index == chart.root()) continue;
    state.parent = first + node.parent;
    if (node.kind != Chart::Kind::Parallel) state.initial = shifted(node.initial, first);
    state.terminal =
        node.kind == Chart::Kind::Final || std::count(chart.finishing.begin(), chart.finishing.end(), index);
  }
  for (const std::vector<uint32_t>& start : chart.starts) {
    for (const uint32_t state : start) whole.initial.push_back(first + state);
  }
}

std::string within(const model::Machine& machine, const std::string& name) {
  return name.starts_with(machine.name + '.') ? name.substr(machine.name.size() + 1) : name;
}

/// As the transition would spell it.
std::string eventOf(const model::Model& model, uint32_t index) {
  const Transition& row = model.transitions[index];
  const model::Machine& machine = model.machines[row.machine];
  const Chart* chart = machine.chart.get();
  if (row.event == Transition::kElse) return "else";
  if (row.event == Transition::kSilent) return chart && chart->route(index).eventless ? "always" : "";
  const model::Event& event = model.events[row.event];
  std::string name = event.machine == row.machine ? within(machine, event.name) : event.name;
  if (chart && row.source != Transition::kEverySource) {
    if (chart->nodes[row.source].doneEvent == row.event) return "done";
    const std::string prefix = "after.", suffix = '.' + machine.states[row.source].name;
    if (chart->timeouts.contains(row.event) && name.starts_with(prefix) && name.ends_with(suffix))
      return "after " + name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
  }
  std::vector<std::string> parameters;
  for (const model::Field& argument : model::argumentsOf(event)) parameters.push_back(argument.name);
  return parameters.empty() ? name : fmt::format("{}({})", name, fmt::join(parameters, ", "));
}

void addTransition(const model::Model& model, uint32_t index, Diagram& diagram) {
  const Transition& row = model.transitions[index];
  const model::Machine& machine = model.machines[row.machine];
  const model::Behaviour& behaviour = model.behaviours[row.behaviour];
  const uint32_t root = diagram.machines[row.machine];
  const uint32_t first = root - machine.states.size();
  Diagram::Transition drawn{.source = row.source == Transition::kEverySource ? root : first + row.source,
                            .event = eventOf(model, index),
                            .guard = behaviour.isElse ? "else" : behaviour.guardText,
                            .action = behaviour.actionText,
                            .added = row.added};
  if (machine.chart) {
    drawn.targets = shifted(machine.chart->route(index).targets, first);
  } else if (row.target != Transition::kStay) {
    drawn.targets = {first + row.target};
  }
  for (const uint32_t output : behaviour.outputs) drawn.outputs.push_back(within(machine, model.outputs[output].name));
  diagram.transitions.push_back(std::move(drawn));
}

}  // namespace

Diagram diagramOf(const Spec& spec) {
  const model::Model& model = spec.loaded().model;
  Diagram diagram;
  std::set<std::string> files = {spec.path()};
  for (const model::Machine& machine : model.machines) {
    addMachine(model, machine, diagram);
    for (const model::State& state : machine.states) {
      if (state.place.source) files.insert(state.place.source->path());
    }
  }
  for (uint32_t index = 0; index < model.transitions.size(); ++index) addTransition(model, index, diagram);
  diagram.files.assign(files.begin(), files.end());
  return diagram;
}

std::string sourceLineOf(const Spec& spec, uint32_t transition) {
  const Place place = spec.loaded().model.transitions[transition].place;
  if (!place.source) return {};
  std::string line(place.source->line(place.location().line).text());
  absl::RemoveExtraAsciiWhitespace(&line);
  return line;
}

std::string formulaOf(const Spec& spec, const std::string& query) {
  std::vector<std::string> lines;
  for (const syntax::Query& each : spec.loaded().tree.queries) {
    if (each.name.text != query) continue;
    for (const syntax::ExprPtr& formula : each.formulas) lines.push_back(syntax::print(*formula));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace fsmcheck
