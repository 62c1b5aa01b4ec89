// Constants, machines, states, events, outputs and variables.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

template <class Items, class NameOf>
void requireDistinct(const Items& items, NameOf nameOf) {
  absl::flat_hash_set<std::string> seen;
  for (const auto& item : items) {
    const syntax::Name& name = nameOf(item);
    if (!seen.insert(name.text).second) fail(name.place, fmt::format("'{}' is declared twice", name.text));
  }
}

const syntax::Name& itself(const syntax::Name& name) { return name; }

}  // namespace

void Builder::declareValue(const syntax::Name& name, Symbol::Kind kind, uint32_t machine,
                           Symbols::Definition definition) {
  const Symbol symbol{.kind = kind,
                      .index = static_cast<uint32_t>(symbols_->definitions.size()),
                      .machine = machine,
                      .place = name.place};
  requireDistinct(definition.parameters, itself);
  symbols_->declare(name.text, symbol);
  if (kind == Symbol::kDefinition && definition.parameters.empty() && symbols_->familyOf(machine) == machine) {
    unparameterised_.emplace_back(symbol, name);
  }
  if (!definition.parameters.empty()) symbols_->callable.insert(name.text);
  symbols_->definitions.push_back(std::move(definition));
}

void Builder::declareConstants() {
  for (const auto& each : file_.enumerations) declaring(each.name, [&] { declareEnumeration(each); });
  declareDefinitions(file_.body, kNone);
  const size_t first = symbols_->definitions.size();
  for (const auto& each : file_.constants) {
    declaring(each.name, [&] { declareValue(each.name, Symbol::kConstant, kNone, {each.value}); });
  }
  for (Symbols::Definition& each : std::span(symbols_->definitions).subspan(first)) {
    const auto evaluate = [&] { each.known = elaborator_.constant(*each.body, {}); };
    each.isBroken = !attempt(each.body->place, evaluate);
  }
}

void Builder::declareEnumeration(const syntax::Enumeration& enumeration) {
  if (enumeration.members.empty()) fail(enumeration.name.place, "an enum needs a member");
  requireDistinct(enumeration.members, itself);
  auto labels = std::make_shared<std::vector<std::string>>();
  symbols_->declare(enumeration.name.text, {.kind = Symbol::kEnum,
                                            .index = static_cast<uint32_t>(symbols_->enumerations.size()),
                                            .place = enumeration.name.place});
  symbols_->enumerations.push_back({enumeration.name.text, labels});
  for (const syntax::Name& member : enumeration.members) {
    const Term value = model_.terms->integer(static_cast<int64_t>(labels->size()));
    declareValue(member, Symbol::kMember, kNone, {.known = Value::of(value, labels)});
    labels->push_back(member.text);
  }
}

void Builder::declareDefinitions(const syntax::Body& body, uint32_t machine) {
  for (const auto& each : body.definitions) {
    declaring(each.name, [&] { declareValue(each.name, Symbol::kDefinition, machine, {each.body, each.parameters}); });
  }
}

void Builder::declareFamily(const syntax::Machine& machine) {
  const auto first = static_cast<uint32_t>(model_.machines.size());
  Symbol symbol{.kind = Symbol::kMachine, .index = first, .place = machine.name.place};
  Elaborator::Span span{0, 1};
  if (machine.indices) span = elaborator_.constantSpan(*machine.indices->low, *machine.indices->high, {});
  if (span.count == 0)
    fail(machine.name.place, fmt::format("the family {} has no members", machine.name.text), "its range is empty");
  requireRoom(first, span.count, kMaxMachines, "machines", machine.name.place);
  if (machine.indices) {
    symbol.members = span.count;
    symbol.firstMember = span.first;
    elaborator_.spend(span.count * (declarationsIn(machine.body) + machine.body.definitions.size()),
                      machine.name.place);
  }
  symbols_->declare(machine.name.text, symbol);

  for (uint32_t i = 0; i < span.count; ++i) {
    const std::string subscript = machine.indices ? fmt::format("[{}]", span.first + i) : "";
    symbols_->addMachine(syntax::printName(machine.name.text) + subscript, first);
    model_.machines.push_back({.name = machine.name.text + subscript,
                               .control = static_cast<uint32_t>(model_.slots.size()),
                               .ignoresUnhandled = machine.ignoresUnhandled,
                               .place = machine.name.place});
    model_.slots.push_back({model_.machines.back().name});
    owners_.push_back({&machine.body, {.machine = first + i, .isExpansion = i > 0}, &machine});
    if (machine.index) {
      declareValue(*machine.index, Symbol::kConstant, first + i,
                   {.known = Value::of(model_.terms->integer(span.first + i))});
    }
    declareDefinitions(machine.body, first + i);
  }
}

void Builder::declareStates(const Owner& owner) {
  if (!owner.body->states.empty() && isStatechart(*owner.written)) return declareChartStates(owner);
  Machine& machine = model_.machines[owner.context.machine];
  visit(*owner.body, owner.context, Pass::Declarations, [&](const syntax::Body& body, const Context& context) {
    for (const syntax::State& state : body.states) {
      attempt(state.name.place, [&] {
        const auto index = static_cast<uint32_t>(machine.states.size());
        symbols_->declare(
            state.name.text,
            {.kind = Symbol::kState, .index = index, .machine = context.machine, .place = state.name.place});
        machine.states.push_back({.name = state.name.text, .added = state.added, .place = state.name.place});
      });
    }
  });
  if (machine.states.empty()) {
    diagnostics_.error(machine.place, fmt::format("machine {} has no states", owner.written->name.text),
                       "declare them: 'states a, b'");
    diagnostics_.throwIfErrors();
  }
  const Interval range{Number(0), Number(static_cast<int64_t>(machine.states.size()) - 1)};
  model_.slots[machine.control].term = model_.terms->leaf(Role::State, machine.control, Sort::Int, range);
}

uint32_t Builder::stateOf(const syntax::Name& name, uint32_t machine) const {
  if (const Symbol* state = symbols_->own(name, machine, Symbol::kState)) return state->index;
  if (const Symbol* state = symbols_->qualified(name, Symbol::kState); state && state->machine == machine)
    return state->index;
  symbols_->unknown(name, Symbol::kState, machine, "add it to 'states'");
}

void Builder::markStates(const Owner& owner) {
  Machine& machine = model_.machines[owner.context.machine];
  std::vector<Number>& initial = model_.slots[machine.control].initial;
  bool namesInitial = false;
  bool namesAccepting = false;
  visit(*owner.body, owner.context, Pass::Declarations, [&](const syntax::Body& body, const Context& context) {
    const auto forEach = [&](const std::vector<syntax::Name>& names, auto mark) {
      for (const syntax::Name& name : names) attempt(name.place, [&] { mark(stateOf(name, context.machine)); });
    };
    forEach(body.initial, [&](uint32_t state) { initial.emplace_back(state); });
    forEach(body.terminal, [&](uint32_t state) { machine.states[state].terminal = true; });
    forEach(body.accepting, [&](uint32_t state) { machine.states[state].accepting = true; });
    namesInitial = namesInitial || !body.initial.empty();
    namesAccepting = namesAccepting || !body.accepting.empty();
  });
  absl::flat_hash_set<Number> seen;
  std::erase_if(initial, [&](const Number& state) { return !seen.insert(state).second; });
  if (machine.chart) markChartStates(owner, namesAccepting);
  for (State& state : machine.states) state.accepting = namesAccepting ? state.accepting : state.terminal;
  if (!namesInitial && !machine.chart) {
    diagnostics_.error(machine.place, fmt::format("machine {} has no initial state", owner.written->name.text),
                       fmt::format("add 'initial {}'", syntax::printName(machine.states.front().name)));
  }
}

void Builder::declareEvent(const syntax::Event& event, const Context& context) {
  Symbol symbol{.kind = Symbol::kEvent,
                .index = static_cast<uint32_t>(model_.events.size()),
                .machine = context.machine,
                .place = event.name.place};
  Elaborator::Span span{0, 1};
  if (event.indices) span = elaborator_.constantSpan(*event.indices->low, *event.indices->high, context);
  requireRoom(symbol.index, span.count, kMaxEvents, "events", event.name.place);
  if (event.indices) {
    symbol.members = span.count;
    symbol.firstMember = span.first;
  }
  requireDistinct(event.parameters, [](const syntax::Parameter& each) -> const syntax::Name& { return each.name; });
  std::vector<Domain> domains;
  for (const syntax::Parameter& each : event.parameters) {
    if (!each.type.dimensions.empty())
      fail(each.type.place, "an event's argument cannot be an array", "give it an argument for each element");
    domains.push_back(domainOf(each.type, context));
  }
  elaborator_.spend(span.count * domains.size(), event.name.place);
  symbols_->declare(event.name.text, symbol);
  if (!domains.empty()) symbols_->callable.insert(event.name.text);

  for (uint32_t i = 0; i < span.count; ++i) {
    Event member{event.indices ? fmt::format("{}[{}]", event.name.text, span.first + i) : event.name.text,
                 {},
                 context.machine,
                 event.name.place,
                 event.internal,
                 event.added};
    for (size_t p = 0; p < domains.size(); ++p) {
      const Term leaf = model_.terms->leaf(Role::Input, model_.inputCount++, domains[p].sort, domains[p].range);
      member.parameters.push_back({event.parameters[p].name.text, leaf, domains[p].labels});
    }
    model_.events.push_back(std::move(member));
  }
}

void Builder::declareOutput(const syntax::Name& name, const Context& context) {
  symbols_->declare(name.text, {.kind = Symbol::kOutput,
                                .index = static_cast<uint32_t>(model_.outputs.size()),
                                .machine = context.machine,
                                .place = name.place});
  model_.outputs.push_back({name.text, name.place, context.machine});
}

Builder::Domain Builder::domainOf(const syntax::Type& type, const Context& context) {
  using Kind = syntax::Type::Kind;
  if (type.kind == Kind::Bool) return {};
  if (type.kind == Kind::Enum) {
    const Symbol* symbol = symbols_->own(type.enumeration, kNone, Symbol::kEnum);
    if (!symbol) symbols_->unknownType(type.enumeration);
    const Labels& labels = symbols_->enumerations[symbol->index].labels;
    return {Sort::Int, {Number(0), Number(static_cast<int64_t>(labels->size()) - 1)}, labels};
  }
  Domain domain{type.kind == Kind::Real ? Sort::Real : Sort::Int};
  if (!type.range) return domain;
  const auto end = [&](const syntax::Expr& expr) {
    const Value value = elaborator_.constant(expr, context);
    if (!value.isNumber()) fail(expr.place, "the end of a range must be a number");
    if (value.sort > domain.sort)
      fail(expr.place, "the end of an integer range must be an integer", "for reals, write 'real in low..high'");
    return value.term.value();
  };
  domain.range = {end(*type.range->low), end(*type.range->high)};
  if (*domain.range.low > *domain.range.high)
    fail(type.place, fmt::format("the range {} is empty", describe(domain.range)));
  return domain;
}

void Builder::declareVariable(const syntax::Variable& written, const Context& context) {
  const Domain domain = domainOf(written.type, context);
  Variable variable{
      written.name.text, static_cast<uint32_t>(model_.slots.size()), {}, context.machine, written.name.place,
      written.added};
  uint64_t size = 1;
  for (const syntax::ExprPtr& dimension : written.type.dimensions) {
    const int64_t length = elaborator_.constantInteger(*dimension, context);
    if (length < 1) fail(dimension->place, fmt::format("an array cannot have {} elements", length));
    size = std::min(size * std::min<uint64_t>(length, kMaxSlots), kMaxSlots);
    variable.dimensions.push_back(length);
  }
  requireSlots(variable.firstSlot, size, written.name.place);
  symbols_->declare(variable.name, {.kind = Symbol::kVariable,
                                    .index = static_cast<uint32_t>(model_.variables.size()),
                                    .machine = context.machine,
                                    .place = variable.place});
  model_.variables.push_back(variable);
  if (written.added) addedVariables_.insert(variable.name);
  for (uint32_t i = 0; i < size; ++i) {
    model_.slots.push_back(
        {{}, model_.terms->leaf(Role::State, variable.firstSlot + i, domain.sort, domain.range), {}, domain.labels});
  }
  if (written.initial) initialise(*written.initial, variable, 0, variable.firstSlot, context);
}

/// Sets the slots from `first` that the dimensions from `dimension` on span.
void Builder::initialise(const syntax::Expr& expr, const Variable& variable, size_t dimension, uint32_t first,
                         const Context& context) {
  if (expr.kind == syntax::ExprKind::List && dimension < variable.dimensions.size()) {
    if (expr.operands.size() != variable.dimensions[dimension]) {
      fail(expr.place, fmt::format("this list has {} values, but '{}' needs {}", expr.operands.size(), variable.name,
                                   variable.dimensions[dimension]));
    }
    for (const syntax::ExprPtr& item : expr.operands) {
      initialise(*item, variable, dimension + 1, first, context);
      first += variable.size(dimension + 1);
    }
    return;
  }
  if (expr.kind == syntax::ExprKind::Unknown) {
    for (const Slot& each : std::span(model_.slots).subspan(first, variable.size(dimension))) {
      model_.freeChoices.push_back({expr.text, each.term, context.machine, false, expr.place});
    }
    return;
  }
  const Slot& slot = model_.slots[first];
  const Value value = elaborator_.constant(expr, context, slot.labels);
  elaborator_.requireAssignable(value, slot, variable.name, expr.place);
  const Number& number = value.term.value();
  if (!slot.term.range().contains(number)) {
    fail(expr.place, fmt::format("{} is outside {}, the range of '{}'", number.toString(), describe(slot.term.range()),
                                 variable.name));
  }
  for (Slot& each : std::span(model_.slots).subspan(first, variable.size(dimension))) each.initial = {number};
}

}  // namespace fsmcheck::model
