// Constants, machines, states, events, outputs and variables.
#include <algorithm>

#include <fmt/core.h>

#include "model/builder.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"
#include "syntax/unknown.hpp"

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
  for (const auto& each : file_.types)
    declaring(each.name, [&] { declareType(each.name, {each.name.text, nullptr, each}); });
  declareDefinitions(file_.body, kNone);
  const size_t first = symbols_->definitions.size();
  for (const auto& each : file_.constants) {
    declaring(each.name, [&] { declareValue(each.name, Symbol::kConstant, kNone, {each.value}); });
  }
  for (Symbols::Definition& each : std::span(symbols_->definitions).subspan(first)) {
    const auto evaluate = [&] { each.known = elaborator_.constant(*each.body, {}); };
    each.isBroken = !attempt(each.body->place, evaluate);
  }
  for (uint32_t i = 0; i < symbols_->types.size(); ++i) {
    Symbols::NamedType& each = symbols_->types[i];
    const Place& place = each.written.name.place;
    each.isBroken = !attempt(place, [&] { each.known = elaborator_.declaredType(i, place); });
    if (each.known && each.written.type.kind == syntax::Type::Kind::Symmetric)
      model_.symmetricTypes.push_back(each.known);
  }
}

void Builder::declareType(const syntax::Name& name, Symbols::NamedType type) {
  symbols_->declare(
      name.text, {.kind = Symbol::kType, .index = static_cast<uint32_t>(symbols_->types.size()), .place = name.place});
  symbols_->types.push_back(std::move(type));
}

void Builder::declareEnumeration(const syntax::Enumeration& enumeration) {
  if (enumeration.members.empty()) fail(enumeration.name.place, "an enum needs a member");
  requireDistinct(enumeration.members, itself);
  auto labels = std::make_shared<std::vector<std::string>>();
  for (const syntax::Name& member : enumeration.members) labels->push_back(member.text);
  const TypePtr type = enumType(enumeration.name.text, labels);
  declareType(enumeration.name, {enumeration.name.text, type});
  int64_t value = 0;
  for (const syntax::Name& member : enumeration.members)
    declareValue(member, Symbol::kMember, kNone, {.known = Value{{type, model_.terms->integer(value++)}}});
}

void Builder::declareDefinitions(const syntax::Body& body, uint32_t machine) {
  for (const auto& each : body.definitions) {
    declaring(each.name, [&] { declareValue(each.name, Symbol::kDefinition, machine, {each.body, each.parameters}); });
  }
  for (const syntax::Action& each : body.actions) {
    declaring(each.name, [&] {
      requireDistinct(each.parameters, itself);
      symbols_->declare(each.name.text, {.kind = Symbol::kAction,
                                         .index = static_cast<uint32_t>(symbols_->actions.size()),
                                         .machine = machine,
                                         .place = each.name.place});
      symbols_->actions.push_back(each);
    });
  }
}

Elaborator::Span Builder::addMembers(Symbol& symbol, const std::optional<syntax::Range>& indices,
                                     const Context& context) {
  if (!indices) return {0, 1};
  Elaborator::Span span = elaborator_.constantSpan(*indices, context);
  symbol.members = std::min<uint64_t>(span.count, kNone - 1);
  symbol.firstMember = span.first;
  if (span.type->isNumber()) return span;
  symbol.indices = symbols_->indexTypes.size();
  symbols_->indexTypes.push_back(span.type);
  if (span.type->is(Type::Kind::Symmetric) && symbol.kind != Symbol::kEvent)
    model_.symmetricFamilies.push_back({span.type, symbol.index, symbol.kind == Symbol::kChannel});
  return span;
}

void Builder::declareFamily(const syntax::Machine& machine) {
  const auto first = static_cast<uint32_t>(model_.machines.size());
  Symbol symbol{.kind = Symbol::kMachine, .index = first, .place = machine.name.place};
  const Elaborator::Span span = addMembers(symbol, machine.indices, {});
  if (span.count == 0)
    fail(machine.name.place, fmt::format("the family {} has no members", machine.name.text), "its range is empty");
  requireRoom(first, span.count, kMaxMachines, "machines", machine.name.place);
  if (machine.indices) {
    elaborator_.spend(span.count * (declarationsIn(machine.body) + machine.body.definitions.size()),
                      machine.name.place);
  }
  symbols_->declare(machine.name.text, symbol);

  for (uint32_t i = 0; i < span.count; ++i) {
    const std::string subscript = machine.indices ? span.subscript(i) : "";
    symbols_->addMachine(syntax::printName(machine.name.text) + subscript, first);
    model_.machines.push_back({.name = machine.name.text + subscript,
                               .control = static_cast<uint32_t>(model_.slots.size()),
                               .ignoresUnhandled = machine.ignoresUnhandled,
                               .place = machine.name.place});
    model_.slots.push_back({model_.machines.back().name});
    owners_.push_back({&machine.body, {.machine = first + i, .isExpansion = i > 0}, &machine});
    if (machine.index) {
      declareValue(*machine.index, Symbol::kConstant, first + i,
                   {.known = Value{{span.type, model_.terms->integer(span.first + i)}}});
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
    if (isStatechart(*owner.written)) {
      diagnostics_.error(machine.place, fmt::format("machine {} has no states", owner.written->name.text),
                         "declare them: 'states a, b'");
      diagnostics_.throwIfErrors();
    }
    machine.isStateless = true;
    machine.states.push_back({.name = "*", .place = machine.place});
    model_.slots[machine.control].initial = {0};
  }
  const Interval range{Number(0), Number(static_cast<int64_t>(machine.states.size()) - 1)};
  model_.slots[machine.control].term = model_.terms->leaf(Role::State, machine.control, Sort::Int, range);
}

uint32_t Builder::stateOf(const syntax::Name& name, uint32_t machine) const {
  if (const Symbol* state = symbols_->own(name, machine, Symbol::kState)) return state->index;
  if (const Symbol* state = symbols_->qualified(name, Symbol::kState); state && state->machine == machine)
    return state->index;
  symbols_->unknown(name, Symbol::kState, machine,
                    model_.machines[machine].isStateless ? "declare it with 'states', or start each transition with '*'"
                                                         : "add it to 'states'");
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
  if (!namesInitial && !machine.chart && !machine.isStateless) {
    diagnostics_.error(machine.place, fmt::format("machine {} has no initial state", owner.written->name.text),
                       fmt::format("add 'initial {}'", syntax::printName(machine.states.front().name)));
  }
}

void Builder::declareEvent(const syntax::Event& event, const Context& context) {
  Symbol symbol{.kind = Symbol::kEvent,
                .index = static_cast<uint32_t>(model_.events.size()),
                .machine = context.machine,
                .place = event.name.place};
  const Elaborator::Span span = addMembers(symbol, event.indices, context);
  requireRoom(symbol.index, span.count, kMaxEvents, "events", event.name.place);
  const TypePtr arguments =
      event.parameters.empty() ? nullptr : elaborator_.record(event.name.text, event.parameters, context);
  if (arguments) elaborator_.spend(span.count * arguments->width, event.name.place);
  symbols_->declare(event.name.text, symbol);
  if (arguments) symbols_->callable.insert(event.name.text);

  for (uint32_t i = 0; i < span.count; ++i) {
    Event member{event.indices ? event.name.text + span.subscript(i) : event.name.text,
                 {},
                 context.machine,
                 event.name.place,
                 event.internal,
                 event.added};
    if (arguments) addParameters(member, *arguments);
    model_.events.push_back(std::move(member));
  }
}

void Builder::addParameters(Event& event, const Type& arguments) {
  for (const Field& field : arguments.fields) {
    const auto argument = std::make_shared<const Field>(field);
    std::vector<Term> leaves;
    for (Scalar& scalar : scalarsOf(field.type, field.name)) {
      leaves.push_back(model_.terms->leaf(Role::Input, model_.inputCount++, scalar.sort(), scalar.range));
      event.parameters.push_back({std::move(scalar.name), leaves.back(), field.type->labels, argument});
    }
    const Term isValue = field.type->isScalar() ? Term() : isCanonical(field.type, leaves, *model_.terms);
    if (!isValue.isNull() && !isValue.isTrue())
      event.possible = event.possible.isNull() ? isValue : event.possible && isValue;
  }
}

void Builder::declareOutput(const syntax::Name& name, const Context& context) {
  symbols_->declare(name.text, {.kind = Symbol::kOutput,
                                .index = static_cast<uint32_t>(model_.outputs.size()),
                                .machine = context.machine,
                                .place = name.place});
  model_.outputs.push_back({name.text, name.place, context.machine});
}

uint32_t Builder::addVariable(Variable variable) {
  variable.firstSlot = model_.slots.size();
  requireSlots(variable.firstSlot, variable.size(), variable.place);
  for (const Scalar& scalar : scalarsOf(variable.type, {}))
    model_.slots.push_back(
        {{}, model_.terms->leaf(Role::State, model_.slots.size(), scalar.sort(), scalar.range), {}, scalar.type});
  model_.variables.push_back(std::move(variable));
  return model_.variables.size() - 1;
}

void Builder::declareVariable(const syntax::Variable& written, const Context& context) {
  const TypePtr type = elaborator_.type(written.type, context);
  symbols_->declare(written.name.text, {.kind = Symbol::kVariable,
                                        .index = static_cast<uint32_t>(model_.variables.size()),
                                        .machine = context.machine,
                                        .place = written.name.place});
  const Variable& variable =
      model_.variables[addVariable({written.name.text, 0, type, context.machine, written.name.place, written.added})];
  if (written.added) addedVariables_.insert(variable.name);
  if (written.type.kind == syntax::Type::Kind::Clock) {
    for (Slot& slot : std::span(model_.slots).subspan(variable.firstSlot)) slot.initial = {0};
    model_.time.hasClocks = true;
    return;
  }
  if (!written.initial) return requireValue(type, variable.firstSlot, variable.place);
  initialise(*written.initial, variable, type, variable.firstSlot, context);
}

/// Slots from `first` on that may start with anything must still make up a value.
void Builder::requireValue(const TypePtr& type, uint32_t first, Place place) {
  if (type->isScalar()) return;
  std::vector<Term> scalars;
  for (const Slot& slot : std::span(model_.slots).subspan(first, type->width)) scalars.push_back(slot.term);
  const Term isValue = isCanonical(type, scalars, *model_.terms);
  if (!isValue.isTrue()) model_.startConditions.push_back({{isValue}, place});
}

/// Sets the part of the variable that has this type and starts at the slot `first`. In a list for an array, each item
/// may fill its element or be `unknown`.
void Builder::initialise(const syntax::Expr& expr, const Variable& variable, const TypePtr& type, uint32_t first,
                         const Context& context) {
  const std::span slots = std::span(model_.slots).subspan(first, type->width);
  const Type* innermost = type.get();
  while (innermost->is(Type::Kind::Array)) innermost = innermost->element.get();
  if (expr.kind == syntax::ExprKind::List && type->is(Type::Kind::Array) && innermost->isScalar() &&
      !type->index->is(Type::Kind::Symmetric)) {
    if (expr.operands.size() != type->length)
      fail(expr.place, fmt::format("this list has {} values, but '{}' needs {}", expr.operands.size(), variable.name,
                                   type->length));
    for (size_t i = 0; i < type->length; ++i)
      initialise(*expr.operands[i], variable, type->element, first + offsetOfElement(*type, i), context);
    return;
  }
  if (expr.kind == syntax::ExprKind::Unknown) {
    for (const Slot& each : slots)
      model_.freeChoices.push_back(
          {expr.text, each.term, context.machine, false, expr.place, syntax::identityOf(expr)});
    return requireValue(type, first, expr.place);
  }
  Flat flat = elaborator_.stored(elaborator_.constant(expr, context, type), *type, variable.name, expr.place);
  elaborator_.refuseHazards(flat.hazards);
  for (size_t i = 0; i < slots.size(); ++i) slots[i].initial = {flat.scalars[i].value()};
}

}  // namespace fsmcheck::model
