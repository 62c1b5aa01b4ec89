// A statechart's states, implicit events, routes and actions.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/limits.hpp"
#include "model/statement_analysis.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using syntax::Trigger;

Chart::Rules rulesOf(syntax::Priority priority) {
  if (priority == syntax::Priority::Tiers) return Chart::Rules::Tiers;
  return priority == syntax::Priority::Scxml ? Chart::Rules::Scxml : Chart::Rules::Xstate;
}

/// The leaf of the root's region that entering `state` at the start leads to.
uint32_t firstLeafOf(const Chart& chart, uint32_t state) {
  for (;;) {
    const Chart::Node& node = chart.nodes[state];
    if (node.region != 0 || (node.isHistory() && node.initial.empty())) {
      state = node.parent;
    } else if (node.kind == Chart::Kind::Compound || node.isHistory()) {
      state = node.initial.front();
    } else {
      return state;
    }
  }
}

bool canBeDone(const Chart& chart, const Chart::Node& node) {
  return node.kind == Chart::Kind::Parallel ||
         std::any_of(node.children.begin(), node.children.end(),
                     [&](uint32_t child) { return chart.nodes[child].kind == Chart::Kind::Final; });
}

}  // namespace

void Builder::declareChartStates(const Owner& owner) {
  const uint32_t index = owner.context.machine;
  Machine& machine = model_.machines[index];
  ChartLayout layout = layOut(owner.body->states);
  for (const syntax::State* state : layout.declarations) {
    const auto number = static_cast<uint32_t>(machine.states.size());
    attempt(state->name.place, [&] {
      symbols_->declare(state->name.text,
                        {.kind = Symbol::kState, .index = number, .machine = index, .place = state->name.place});
    });
    machine.states.push_back({.name = state->name.text, .added = state->added, .place = state->name.place});
  }
  for (Chart::Region& region : layout.chart.regions) {
    const bool isRoot = region.top == layout.chart.root();
    if (!isRoot && region.leaves.size() == 1) continue;
    if (!isRoot) requireSlots(model_.slots.size(), 1, machine.states[region.top].place);
    region.slot = isRoot ? machine.control : model_.slots.size();
    if (!isRoot) model_.slots.push_back({machine.name + "." + machine.states[region.top].name, {}, {Number(0)}});
    const Interval range{Number(0), Number(static_cast<int64_t>(region.leaves.size()) - 1)};
    model_.slots[region.slot].term = model_.terms->leaf(Role::State, region.slot, Sort::Int, range);
  }
  layout.chart.firstEntry = nextEntry_;
  nextEntry_ += layout.chart.nodes.size();
  layout.chart.rules = rulesOf(owner.written->priority);
  const auto chart = std::make_shared<Chart>(std::move(layout.chart));
  machine.chart = chart;
  charts_[index] = {chart, std::move(layout.declarations)};
}

/// The states that a transition or a default enters.
std::vector<uint32_t> Builder::targetsOf(std::span<const syntax::Name> names, uint32_t machine) const {
  const Chart& chart = *model_.machines[machine].chart;
  std::vector<uint32_t> targets;
  for (const syntax::Name& name : names) {
    const uint32_t target = stateOf(name, machine);
    for (const uint32_t other : targets) {
      const uint32_t common = chart.commonAncestor(target, other);
      const auto restoresAll = [&](uint32_t each) {
        return chart.nodes[each].isHistory() && chart.nodes[each].parent == common;
      };
      if (common == target || common == other) continue;
      if (chart.areOrthogonal(target, other) && !restoresAll(target) && !restoresAll(other)) continue;
      fail(name.place,
           fmt::format("'{}' and '{}' cannot be entered together", model_.machines[machine].states[other].name,
                       name.text),
           "several targets must lie in different regions; for a free choice, write a transition to each");
    }
    targets.push_back(target);
  }
  return targets;
}

void Builder::addDefault(uint32_t state, uint32_t machine) {
  const auto& [chart, declarations] = charts_.at(machine);
  Chart::Node& node = chart->nodes[state];
  const std::vector<syntax::Name>& names = declarations[state]->initial;
  const uint32_t outer = node.isHistory() ? node.parent : state;
  const std::vector<uint32_t> targets = targetsOf(names, machine);
  for (size_t i = 0; i < targets.size(); ++i) {
    const Chart::Node& target = chart->nodes[targets[i]];
    if (targets[i] == outer || !chart->contains(outer, targets[i])) {
      fail(names[i].place, fmt::format("'{}' does not lie within '{}'", names[i].text,
                                       outer == chart->root() ? names[i].text : declarations[outer]->name.text));
    }
    if (node.isHistory() && target.isHistory() && target.parent == outer) {
      fail(names[i].place, "a history state cannot default to a history of the same state");
    }
  }
  if (!targets.empty()) node.initial = targets;
}

/// Follows `markStates`, which has left the initial states in the control slot.
void Builder::markChartStates(const Owner& owner, bool namesAccepting) {
  const uint32_t index = owner.context.machine;
  Machine& machine = model_.machines[index];
  Chart& chart = *charts_.at(index).chart;
  for (uint32_t state = 0; state < chart.nodes.size(); ++state) {
    Chart::Node& node = chart.nodes[state];
    if (node.kind == Chart::Kind::Compound) node.initial = {node.children.front()};
    if (state == chart.root()) break;
    attempt(machine.states[state].place, [&] { addDefault(state, index); });
    State& marks = machine.states[state];
    if (marks.terminal || (node.kind == Chart::Kind::Final && node.parent == chart.root())) {
      chart.finishing.push_back(state);
      marks.terminal = node.children.empty();
    }
  }
  for (Chart::Node& node : chart.nodes) {
    for (const uint32_t history : node.histories) {
      const bool circular = std::count(node.initial.begin(), node.initial.end(), history) > 0;
      if (circular && chart.nodes[history].initial.empty()) chart.nodes[history].initial = {node.children.front()};
    }
  }
  chart.acceptsWhenFinished = !namesAccepting;

  std::vector<Number>& initial = model_.slots[machine.control].initial;
  std::vector<uint32_t> named;
  bool together = true;
  for (const Number& state : initial) {
    for (const uint32_t other : named) together = together && chart.areOrthogonal(other, state.small());
    named.push_back(state.small());
  }
  if (named.empty()) named = chart.nodes[chart.root()].initial;
  if (together) chart.starts = {named};
  for (size_t i = 0; !together && i < named.size(); ++i) chart.starts.push_back({named[i]});
  initial.clear();
  for (const std::vector<uint32_t>& start : chart.starts) {
    const Number leaf(firstLeafOf(chart, start.front()));
    if (std::find(initial.begin(), initial.end(), leaf) == initial.end()) initial.push_back(leaf);
  }
}

/// A bare `done` is an ordinary event wherever one has that name.
bool Builder::isImplicit(const Trigger& trigger, uint32_t machine) const {
  if (trigger.kind != Trigger::Kind::Event) return trigger.kind != Trigger::Kind::Else;
  return trigger.name.text == "done" && model_.machines[machine].chart &&
         !symbols_->own(trigger.name, machine, Symbol::kEvent) && !symbols_->own(trigger.name, kNone, Symbol::kEvent);
}

uint32_t Builder::declareImplicit(const syntax::Name& name, bool internal, uint32_t machine) {
  if (!symbols_->own(name, machine, Symbol::kEvent) && !symbols_->own(name, kNone, Symbol::kEvent)) {
    declareEvent({.name = name, .internal = internal}, {.machine = machine});
  }
  return eventOf(name, machine).index;
}

/// The event of a timeout or of a state's being done, which is declared when it is first asked for.
uint32_t Builder::implicitEvent(const Trigger& trigger, uint32_t source, uint32_t machine) {
  Chart& chart = *charts_.at(machine).chart;
  const std::vector<State>& states = model_.machines[machine].states;
  const Place place = trigger.name.place;
  uint32_t state = trigger.kind == Trigger::Kind::DoneOf ? stateOf(trigger.name, machine) : source;
  if (trigger.kind == Trigger::Kind::After) {
    const std::string owner = state == Transition::kEverySource ? "" : "." + states[state].name;
    const uint32_t event = declareImplicit({"after." + trigger.name.text + owner, place}, false, machine);
    if (state != Transition::kEverySource) chart.timeouts[event] = state;
    return event;
  }
  if (state == Transition::kEverySource) fail(place, "'*' is never done", "name the state: 'done Work'");
  if (chart.rules == Chart::Rules::Tiers && chart.nodes[state].children.empty()) {
    fail(place, fmt::format("'{}' has no children, so it is never done", states[state].name),
         "give it a 'final' child, or declare an event: 'events done'");
  }
  return chart.nodes[state].doneEvent = declareImplicit({"done." + states[state].name, place}, true, machine);
}

void Builder::declareChartEvents(const Owner& owner) {
  const uint32_t machine = owner.context.machine;
  const Chart& chart = *model_.machines[machine].chart;
  const auto declareFor = [&](const syntax::Transition& transition, const Trigger& trigger) {
    if (trigger.kind == Trigger::Kind::Else && chart.rules != Chart::Rules::Tiers) {
      for (uint32_t state = 0; state < chart.root(); ++state) {
        if (canBeDone(chart, chart.nodes[state])) implicitEvent(trigger, state, machine);
      }
    }
    if (!isImplicit(trigger, machine)) return;
    if (transition.sources.empty()) implicitEvent(trigger, Transition::kEverySource, machine);
    for (const syntax::Name& source : transition.sources) implicitEvent(trigger, stateOf(source, machine), machine);
  };
  visit(*owner.body, owner.context, Pass::Transitions, [&](const syntax::Body& body, const Context& context) {
    attemptEach(body, [&](const syntax::Transition& transition) {
      for (const Trigger& trigger : transition.triggers) {
        declareFor(transition, trigger);
        if (trigger.kind != Trigger::Kind::After) continue;
        if (transition.sources.empty()) addTimeout(trigger, chart.root(), context);
        for (const syntax::Name& source : transition.sources) addTimeout(trigger, stateOf(source, machine), context);
      }
    });
  });
}

/// For the rows that the written transition has just added to the model.
void Builder::addRoutes(const syntax::Transition& written, size_t firstRow, uint32_t machine) {
  Chart& chart = *charts_.at(machine).chart;
  for (const syntax::Name& source : written.sources) {
    if (chart.nodes[stateOf(source, machine)].isHistory()) {
      fail(source.place, fmt::format("'{}' is a history state, which is never active", source.text));
    }
  }
  if (chart.routes.empty()) chart.firstTransition = firstRow;
  chart.routes.insert(
      chart.routes.end(), model_.transitions.size() - firstRow,
      {targetsOf(written.targets, machine), written.eventless, written.scope == syntax::Scope::Internal});
}

void Builder::finishChart(const Owner& owner) {
  const uint32_t machine = owner.context.machine;
  Chart& chart = *charts_.at(machine).chart;
  for (uint32_t state = 0; state < chart.root(); ++state) {
    const syntax::State& written = *charts_.at(machine).declarations[state];
    attempt(written.name.place, [&] {
      chart.nodes[state].entry = elaborator_.action(written.entry, owner.context);
      chart.nodes[state].exit = elaborator_.action(written.exit, owner.context);
      chart.nodes[state].initialAction = elaborator_.action(written.initialAction, owner.context);
      for (const auto* block :
           {&chart.nodes[state].entry, &chart.nodes[state].exit, &chart.nodes[state].initialAction}) {
        if (const Statement* send = findSend(*block, model_, [](const Channel& channel) { return channel.blocking; }))
          fail(send->place, "a send on a blocking channel must stand in a transition's action",
               "entering and leaving a state cannot wait");
      }
    });
  }

  absl::flat_hash_set<uint32_t> named(model_.machines[machine].listens.begin(), model_.machines[machine].listens.end());
  for (uint32_t i = 0; i < chart.routes.size(); ++i) named.insert(model_.transitions[chart.firstTransition + i].event);
  for (uint32_t event = 0; named.contains(Transition::kElse) && event < model_.events.size(); ++event) {
    const bool isOwn = model_.machines.size() == 1 || model_.events[event].machine == machine || named.contains(event);
    const bool isSent = !model_.events[event].internal && !chart.timeouts.contains(event);
    if (isOwn && model_.events[event].message == kNone && (isSent || chart.rules != Chart::Rules::Tiers))
      chart.alphabet.push_back(event);
  }
}

}  // namespace fsmcheck::model
