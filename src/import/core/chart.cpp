#include "import/core/chart.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck {

using namespace syntax;

namespace {

/// Each unknown is a choice of its own, so `[x]` and `[!x]` could both fail. Where they are a state's only two ways to
/// take an event, the second becomes `[else]`.
void pairOppositeGuards(std::vector<Transition>& transitions) {
  const auto isNegated = [](const Transition& each) { return each.guard && each.guard->kind == ExprKind::Not; };
  if (std::none_of(transitions.begin(), transitions.end(), isNegated)) return;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Transition*>> rivals;
  for (Transition& each : transitions) {
    if (each.triggers.size() == 1) rivals[{each.sources[0].text, each.triggers[0].name.text}].push_back(&each);
  }
  for (auto& entry : rivals) {
    std::vector<Transition*>& pair = entry.second;
    if (pair.size() != 2) continue;
    if (isNegated(*pair[0])) std::swap(pair[0], pair[1]);
    const ExprPtr& plain = pair[0]->guard;
    if (plain && plain->kind == ExprKind::Unknown && isNegated(*pair[1]) &&
        pair[1]->guard->operands[0]->text == plain->text) {
      pair[1]->guard = leaf(ExprKind::Else, {}, pair[1]->place);
    }
  }
}

}  // namespace

Chart::Id Chart::addState(std::string name, Place place, Id parent) {
  if (!stateNames_.empty()) stateNames_.insert(name);
  states_.push_back({{std::move(name), place}});
  parents_.push_back(parent);
  return states_.size() - 1;
}

Chart::Id Chart::addImpliedState(std::string name, Place place, Id parent) {
  if (stateNames_.empty()) {
    for (const State& state : states_) stateNames_.insert(state.name.text);
  }
  while (stateNames_.contains(name)) name += '_';
  return addState(std::move(name), place, parent);
}

Chart::Id Chart::addItself(Id parent) {
  const Id itself = addImpliedState(name(parent).text + "_itself", name(parent).place, parent);
  states_[itself].added = true;
  return itself;
}

bool Chart::contains(Id outer, Id inner) const {
  const Id start = inner;
  for (size_t depth = 0; inner != outer && inner != kTop; inner = parents_[inner]) {
    if (++depth > kMaxDepth) fail(name(start).place, fmt::format("states are nested more than {} deep", kMaxDepth));
  }
  return inner == outer;
}

Chart::Id Chart::childHolding(Id outer, Id inner) const {
  while (inner != kTop && parents_[inner] != outer) inner = parents_[inner];
  return inner;
}

void Chart::addInitial(Id parent, Id id) {
  std::vector<Name>& initial = parent == kTop ? machine_.body.initial : states_[parent].initial;
  const auto same = [&](const Name& other) { return other.text == name(id).text; };
  if (std::none_of(initial.begin(), initial.end(), same)) initial.push_back(name(id));
}

Transition& Chart::connect(Id from, Id to, Place place) {
  Transition& transition = machine_.body.transitions.emplace_back();
  transition.sources.push_back({name(from).text, place});
  transition.targets.push_back({name(to).text, place});
  transition.place = place;
  return transition;
}

Transition& Chart::connect(Id from, Id to, const Label& label, Place place) {
  Transition& transition = connect(from, to, place);
  addLabel(transition, label);
  return transition;
}

void Chart::addLabel(Transition& transition, const Label& label, std::string_view defaultEvent) {
  if (label.kind == Label::Kind::AnyEvent) {
    forAnyEvent_.push_back(&transition - machine_.body.transitions.data());
  } else if (label.kind != Label::Kind::Silent) {
    addEvent(transition, label.event.empty() ? defaultEvent : label.event);
  }
  if (label.kind == Label::Kind::Internal) transition.targets.clear();
  transition.guard = guardOf(label, transition.place);
  for (const std::string_view action : label.actions) addOutput(transition, action);
}

void Chart::declareEvent(std::string_view event, Place place) {
  Name name{std::string(event), place};
  if (events_.insert(name.text).second) machine_.body.events.push_back({std::move(name)});
}

void Chart::addEvent(Transition& transition, std::string_view event) {
  std::string text =
      event.empty() ? transition.sources[0].text + "_to_" + transition.targets[0].text : std::string(event);
  declareEvent(text, transition.place);
  transition.triggers.push_back({{std::move(text), transition.place}});
}

Name Chart::declareOutput(std::string_view output, Place place) {
  Name name{std::string(output), place};
  if (outputs_.insert(name.text).second) machine_.body.outputs.push_back(name);
  return name;
}

void Chart::addOutput(Transition& transition, std::string_view output) {
  transition.outputs.push_back(declareOutput(output, transition.place));
}

bool Chart::addStateActions(Id id, std::string_view line, Place place) {
  const Label label = parseLabel(line);
  if ((label.event != "entry" && label.event != "exit") || label.actions.empty()) return false;
  Block outputs;
  for (const std::string_view action : label.actions) {
    outputs.push_back({.kind = Statement::Kind::Output, .name = declareOutput(action, place), .place = place});
  }
  Block& block = label.event == "entry" ? states_[id].entry : states_[id].exit;
  if (ExprPtr guard = guardOf(label, place)) {
    block.push_back(
        {.kind = Statement::Kind::If, .value = std::move(guard), .body = std::move(outputs), .place = place});
  } else {
    block.insert(block.end(), outputs.begin(), outputs.end());
  }
  return true;
}

std::vector<State> Chart::nest(const std::vector<Id>& ids, const std::vector<std::vector<Id>>& children) {
  std::vector<State> nested;
  nested.reserve(ids.size());
  for (const Id id : ids) {
    states_[id].children = nest(children[id], children);
    nested.push_back(std::move(states_[id]));
  }
  return nested;
}

File Chart::finish() && {
  std::vector<Id> top;
  std::vector<std::vector<Id>> children(size());
  for (Id id = 0; id < size(); ++id) {
    contains(kTop, id);  // Refuses nesting that is too deep to recurse over.
    (parents_[id] == kTop ? top : children[parents_[id]]).push_back(id);
  }
  machine_.body.states = nest(top, children);
  for (const size_t index : forAnyEvent_) {
    Transition& transition = machine_.body.transitions[index];
    if (machine_.body.events.empty()) declareEvent("Σ", transition.place);
    for (const Event& event : machine_.body.events)
      transition.triggers.push_back({{event.name.text, transition.place}});
  }
  pairOppositeGuards(machine_.body.transitions);
  File file;
  file.machines.push_back(std::move(machine_));
  return file;
}

}  // namespace fsmcheck
