#include "fsmcheck/diagram.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "check/loaded_spec.hpp"
#include "check/xstate_code.hpp"
#include "model/atoms.hpp"
#include "model/authored.hpp"
#include "model/chart.hpp"
#include "syntax/lexer.hpp"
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

/// Finds what states do in the syntax tree, where it is still as it was written.
class WrittenStates {
 public:
  explicit WrittenStates(const syntax::File& file) {
    for (const syntax::Machine& machine : file.machines) add(machine.body);
  }

  void describe(const model::State& declared, Diagram::State& state) const {
    const auto written = states_.find({declared.place.source, declared.place.offset, declared.name});
    if (written == states_.end()) return;
    const auto [own, isCommitted] = written->second;
    state.entry = model::authoredText(own->entry, added_);
    state.exit = model::authoredText(own->exit, added_);
    if (isCommitted) state.timing.emplace_back("committed");
  }

 private:
  void add(const syntax::Body& body) {
    for (const syntax::Variable& variable : body.variables) {
      if (variable.added) added_.insert(variable.name.text);
    }
    for (const syntax::State& state : body.states) add(state, body);
  }
  void add(const syntax::State& state, const syntax::Body& body) {
    const bool isCommitted = std::ranges::count(body.committed, state.name.text, &syntax::Name::text) > 0;
    if (!state.entry.empty() || !state.exit.empty() || isCommitted)
      states_[{state.name.place.source, state.name.place.offset, state.name.text}] = {&state, isCommitted};
    for (const syntax::State& child : state.children) add(child, body);
  }

  std::map<std::tuple<const Source*, uint32_t, std::string>, std::pair<const syntax::State*, bool>> states_;
  model::AddedNames added_;
};

/// Its states keep their order, and the machine follows them as a chart's root does.
void addMachine(const model::Model& model, const model::Machine& machine, const WrittenStates& written,
                Diagram& diagram) {
  const uint32_t first = diagram.states.size();
  const uint32_t root = first + machine.states.size();
  for (const model::State& state : machine.states) {
    diagram.states.push_back(
        {.name = state.name, .parent = root, .terminal = state.terminal, .accepting = state.accepting});
    written.describe(state, diagram.states.back());
  }
  Diagram::State& whole = diagram.states.emplace_back(Diagram::State{machine.name});
  diagram.machines.push_back(root);
  if (machine.isStateless) return;  // Its one state is not the author's.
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

void addTiming(const model::Model& model, Diagram& diagram) {
  const auto notesOf = [&](uint32_t machine, uint32_t state) -> std::vector<std::string>& {
    const uint32_t root = diagram.machines[machine];
    return diagram.states[state == kNone ? root : root - model.machines[machine].states.size() + state].timing;
  };
  for (const model::Invariant& each : model.time.invariants) {
    std::vector<std::string>& notes = notesOf(each.machine, each.state);
    if (std::ranges::count(notes, each.text) == 0) notes.push_back(each.text);
  }
  for (uint32_t machine = 0; machine < model.machines.size() && !model.time.urgent.empty(); ++machine) {
    for (uint32_t state = 0; state < model.machines[machine].states.size(); ++state) {
      const Term isActive = model::isIn(model, machine, state);
      if (std::ranges::any_of(model.time.urgent, [&](const auto& each) { return each.condition == isActive; }))
        notesOf(machine, state).emplace_back("urgent");
    }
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

/// With each `unknown "code"` as the code alone.
std::string withCodeAsWritten(const std::string& text) {
  std::string shown;
  const char* copied = text.data();
  syntax::Lexer lexer(text);
  for (syntax::Token before, token = lexer.next(); token.kind != syntax::TokenKind::End;
       before = std::exchange(token, lexer.next())) {
    if (token.kind != syntax::TokenKind::Quoted || !before.isWord("unknown")) continue;
    shown.append(copied, before.text.data()) += syntax::unquote(token.text);
    copied = token.text.data() + token.text.size();
  }
  return shown + copied;
}

/// Without the arguments, which the reader chose. An actor that has no id of its own is named after its state.
std::string captionOfEvent(const std::string& event, const std::string& state) {
  if (event == "done.invoke." + state) return "onDone";
  return event == "error.invoke." + state ? "onError" : event;
}

void addCaptions(const model::Model& model, uint32_t machine, const syntax::XstateCode& code, Diagram& diagram) {
  const uint32_t root = diagram.machines[machine];
  for (uint32_t index = root - model.machines[machine].states.size(); index < root; ++index) {
    Diagram::State& state = diagram.states[index];
    const auto written = code.states.find(state.name);
    if (written == code.states.end()) continue;
    state.entry = written->second.entry;
    state.exit = written->second.exit;
    if (!written->second.keys.empty()) state.caption = written->second.keys.back();
  }
  const std::vector<const syntax::XstateCode::Transition*> written = writtenTransitions(model, machine, code);
  for (size_t index = 0; index < written.size(); ++index) {
    if (!written[index]) continue;
    Diagram::Transition& transition = diagram.transitions[index];
    const uint32_t event = model.transitions[index].event;
    if (event < model.events.size() &&
        transition.event.starts_with(within(model.machines[machine], model.events[event].name)))
      transition.event =
          captionOfEvent(within(model.machines[machine], model.events[event].name), written[index]->state);
    transition.guard = written[index]->guard;
    transition.action = written[index]->actions;
    transition.outputs.clear();  // They are the named actions.
  }
}

}  // namespace

Diagram diagramOf(const Spec& spec) {
  const model::Model& model = spec.loaded().model;
  Diagram diagram;
  const WrittenStates written(spec.loaded().tree);
  std::set<std::string> files = {spec.path()};
  for (const model::Machine& machine : model.machines) {
    addMachine(model, machine, written, diagram);
    for (const model::State& state : machine.states) {
      if (state.place.source) files.insert(state.place.source->path());
    }
  }
  for (uint32_t index = 0; index < model.transitions.size(); ++index) addTransition(model, index, diagram);
  addTiming(model, diagram);
  diagram.files.assign(files.begin(), files.end());
  return diagram;
}

Diagram captionedDiagramOf(const Spec& spec) {
  const model::Model& model = spec.loaded().model;
  Diagram diagram = diagramOf(spec);
  for (size_t index = 0; index < model.transitions.size(); ++index) {
    const Source* source = model.transitions[index].place.source;
    if (source && source->path().ends_with(".fsm")) continue;
    Diagram::Transition& transition = diagram.transitions[index];
    for (std::string* text : {&transition.guard, &transition.action}) *text = withCodeAsWritten(*text);
  }
  for (uint32_t machine = 0; machine < model.machines.size(); ++machine) {
    if (const auto* code = xstateCodeOf(spec.loaded(), model.machines[machine]))
      addCaptions(model, machine, *code, diagram);
  }
  return diagram;
}

std::string sourceLineOf(const Spec& spec, uint32_t transition) {
  const Place place = spec.loaded().model.transitions[transition].place;
  if (!place.source) return {};
  const Place first = place.source->line(place.location().line);
  std::string line((place.offset + place.length > first.offset + first.length ? first.through(place) : first).text());
  std::replace(line.begin(), line.end(), '\n', ' ');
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
