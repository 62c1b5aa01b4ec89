#include "import/link/merge.hpp"

#include <algorithm>
#include <iterator>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck {
namespace {

using namespace syntax;

class Renamer {
 public:
  Renamer(std::string from, std::string to) : from_(std::move(from)), to_(std::move(to)) {}

  void visit(Body& body) const {
    for (Variable& variable : body.variables) visit(variable.initial);
    for (Definition& definition : body.definitions) visit(definition.body);
    for (Action& action : body.actions) visit(action.body);
    for (ExprPtr& init : body.inits) visit(init);
    for (ExprPtr& item : body.urgent) visit(item);
    for (Invariant& invariant : body.invariants) visit(invariant.condition);
    for (Fairness& fairness : body.fairness) visit(fairness.item, true);
    for (Repetition& repetition : body.repetitions) visit(repetition.body);
    for (State& state : body.states) visit(state);
    for (Transition& transition : body.transitions) {
      for (Trigger& trigger : transition.triggers) visit(trigger);
      visit(transition.guard);
      visit(transition.action);
    }
  }

 private:
  void visit(Trigger& trigger) const {
    visit(trigger.index);
    if (!trigger.pattern) return;
    Pattern pattern = *trigger.pattern;
    for (ExprPtr& argument : pattern.arguments) visit(argument);
    trigger.pattern = std::make_shared<const Pattern>(std::move(pattern));
  }

  void visit(State& state) const {
    for (State& child : state.children) visit(child);
    for (Block* block : {&state.initialAction, &state.entry, &state.exit}) visit(*block);
  }

  void visit(Block& block) const {
    for (Statement& statement : block) {
      visit(statement.target);
      visit(statement.value);
      if (statement.range) {
        visit(statement.range->low);
        visit(statement.range->high);
      }
      visit(statement.body);
      visit(statement.otherwise);
    }
  }

  /// A state or variable may share the machine's name, so only a name that stands where a machine can is changed.
  void visit(ExprPtr& expr, bool mayBeMachine = false) const {
    if (!expr) return;
    Expr copy = *expr;
    if (mayBeMachine && copy.kind == ExprKind::Name && copy.text == from_) copy.text = to_;
    const bool qualified = copy.kind == ExprKind::Member || copy.kind == ExprKind::Terminal ||
                           (copy.kind == ExprKind::Index && mayBeMachine);
    for (size_t at = 0; at < copy.operands.size(); ++at) visit(copy.operands[at], qualified && at == 0);
    expr = std::make_shared<const Expr>(std::move(copy));
  }

  std::string from_;
  std::string to_;
};

template <class T>
void append(std::vector<T>& from, std::vector<T>& into) {
  into.insert(into.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

bool sameNames(const std::vector<Name>& a, const std::vector<Name>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Name& x, const Name& y) { return x.text == y.text; });
}

bool sameParameters(const Event& a, const Event& b) {
  const auto same = [](const Parameter& x, const Parameter& y) {
    return x.name.text == y.name.text && x.type.kind == y.type.kind &&
           x.type.enumeration.text == y.type.enumeration.text;
  };
  return std::equal(a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(), same);
}

bool isElse(const Trigger& trigger) { return trigger.kind == Trigger::Kind::Else; }

/// `else` stands for a shared event only if the machine names it, so those that it merely declares get named.
void nameEventsOfElse(Body& body) {
  const auto hasElse = [](const Transition& t) { return std::any_of(t.triggers.begin(), t.triggers.end(), isElse); };
  if (std::none_of(body.transitions.begin(), body.transitions.end(), hasElse)) return;
  absl::flat_hash_set<std::string> named;
  for (const Transition& transition : body.transitions) {
    for (const Trigger& trigger : transition.triggers) {
      if (trigger.kind == Trigger::Kind::Event) named.insert(trigger.name.text);
    }
  }
  for (Transition& transition : body.transitions) {
    if (!hasElse(transition)) continue;
    for (const Event& event : body.events) {
      if (!event.internal && !named.contains(event.name.text)) transition.triggers.push_back({event.name});
    }
  }
}

}  // namespace

void renameMachine(File& file, Machine& machine, const Name& name) {
  const Renamer renamer(machine.name.text, name.text);
  renamer.visit(file.body);
  for (Machine& each : file.machines) renamer.visit(each.body);
  machine.name = name;
}

void shareEvents(Machine& machine, File& into) {
  nameEventsOfElse(machine.body);
  std::vector<Event>& shared = into.body.events;
  absl::flat_hash_map<std::string, size_t> known;
  for (size_t index = 0; index < shared.size(); ++index) known.emplace(shared[index].name.text, index);

  std::vector<Event> internal;
  for (Event& event : machine.body.events) {
    const auto found = known.find(event.name.text);
    if (event.internal || found == known.end()) {
      (event.internal ? internal : shared).push_back(std::move(event));
      continue;
    }
    Event& other = shared[found->second];
    if (other.parameters.empty()) other.parameters = event.parameters;
    if (!event.parameters.empty() && !sameParameters(event, other)) {
      const Location at = other.name.place.location();
      fail(event.name.place,
           fmt::format("the event '{}' has other arguments at {}:{}", event.name.text, at.file, at.line),
           "an imported machine's events are shared, so events of one name need the same arguments");
    }
  }
  machine.body.events = std::move(internal);
}

void mergeDeclarations(File& file, File& into) {
  append(file.remarks, into.remarks);
  append(file.constants, into.constants);
  for (Enumeration& enumeration : file.enumerations) {
    const auto same = [&](const Enumeration& other) {
      return other.name.text == enumeration.name.text && sameNames(other.members, enumeration.members);
    };
    if (std::none_of(into.enumerations.begin(), into.enumerations.end(), same)) {
      into.enumerations.push_back(std::move(enumeration));
    }
  }
  append(file.types, into.types);
  append(file.channels, into.channels);
  append(file.body.actions, into.body.actions);
  append(file.body.inits, into.body.inits);
  append(file.body.urgent, into.body.urgent);
  append(file.body.variables, into.body.variables);
  append(file.body.events, into.body.events);
  append(file.body.outputs, into.body.outputs);
  append(file.body.definitions, into.body.definitions);
  append(file.body.fairness, into.body.fairness);
  append(file.body.repetitions, into.body.repetitions);
}

}  // namespace fsmcheck
