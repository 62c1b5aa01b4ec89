// The values of names: variables, states, events, outputs, and calls.
#include <algorithm>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;

Value stepAtom(Term signal) { return {Datum::of(signal), {}, true}; }

/// The enum that a value of the type is, or holds. Null if there is none.
const Type* enumWithin(const Type* type) {
  while (type && type->element) type = type->element.get();
  return type && type->labels ? type : nullptr;
}

}  // namespace

/// `none` is no reserved word, so a name that fits the place goes first.
bool Elaborator::isNone(const Expr& expr, const Context& context, const Expected& expected) const {
  if (expr.kind != ExprKind::Name || expr.text != "none") return false;
  const Type* type = expected.type.get();
  while (type && !type->is(Type::Kind::Optional)) type = type->element.get();
  if (type) return !symbols_.find({expr.text, expr.place}, context.machine, Symbol::kData);
  return !symbols_.has(expr.text, Symbol::kEveryKind);
}

Value Elaborator::named(const Expr& expr, const Context& context, const Expected& expected) {
  if (const Binding* binding = bound(expr, context)) {
    if (binding->closure.body) return apply(binding->closure, expr, {}, context, expected);
    if (binding->reference) return valueOf(*binding->reference, expr, context);
    if (use_ == Use::Constant && !isConstant(binding->value))
      requireUse(Use::Action, expr, "an event's argument or a 'let'");
    return {binding->value};
  }
  if (const Type* enumeration = enumWithin(expected.type.get());
      enumeration && expr.kind == ExprKind::Name &&
      (context.machine == kNone || !symbols_.own({expr.text, expr.place}, context.machine, Symbol::kData))) {
    if (const auto member = symbols_.member(*enumeration, expr.text)) return *symbols_.definitions[member->index].known;
  }
  if (isNone(expr, context, expected)) return {{optionalOf(nullptr), terms_.boolean(false)}};
  constexpr Symbol::Kinds kOfState = Symbol::kData | Symbol::kMember | Symbol::kState;
  const Symbol::Kinds usual = use_ == Use::Formula ? kOfState | Symbol::kEvent | Symbol::kOutput : kOfState;
  Reference reference = resolve(expr, context, (expected.kinds != 0 ? expected.kinds : usual) | Symbol::kValue);
  // A machine is the step atom "it moves", which `M == idle` surely does not mean.
  if (reference.symbol().kind == Symbol::kMachine && expected.kinds == Symbol::kData) {
    fail(expr.place, fmt::format("'{}' is a machine, not a value", syntax::print(expr)),
         fmt::format("write '{}.STATE'", syntax::print(expr)));
  }
  return valueOf(std::move(reference), expr, context);
}

Value Elaborator::valueOf(Reference reference, const Expr& expr, const Context& context) {
  const Symbol::Kind kind = reference.symbol().kind;
  if (kind == Symbol::kValue) return std::move(reference.evaluation);
  const bool isAtom = kind == Symbol::kMachine || kind == Symbol::kChannel;
  if (kind == Symbol::kType || kind == Symbol::kAction || (isAtom && use_ != Use::Formula)) {
    const std::string name = syntax::print(expr);
    const bool isEnum = kind == Symbol::kType && declaredType(reference.symbol().index, expr.place)->labels;
    fail(expr.place, fmt::format("'{}' is {}, not a value", name, isEnum ? "an enum" : describe(kind)),
         kind == Symbol::kChannel  ? fmt::format("only 'size({})' can be read", name)
         : kind == Symbol::kAction ? "call it as a statement; for a value, write a 'def'"
         : kind == Symbol::kMachine || isEnum
             ? fmt::format("write '{}.{}'", name, isEnum ? "MEMBER" : "STATE")
             : fmt::format("for the set of its values, write '{{x in {}: true}}'", name));
  }
  spreadMembers(reference, expr.place);
  Value result = combine(reference, expr, [&](const Symbol& symbol) { return read(symbol, reference, expr, context); });
  return reference.isPrimed && kind != Symbol::kVariable ? primed(std::move(result), expr) : result;
}

/// The value of whichever target the indices pick.
Value Elaborator::combine(const Reference& reference, const Expr& expr,
                          absl::FunctionRef<Value(const Symbol&)> ofTarget) {
  const Value& evaluation = reference.evaluation;
  if (reference.targets.size() == 1 && evaluation.hazards.empty() && !evaluation.isAboutStep) {
    return ofTarget(reference.symbol());
  }
  Value result = evaluation;
  std::vector<Term> cases;
  for (const Reference::Target& target : reference.targets) {
    Value part = ofTarget(target.symbol);
    if (part.isTemporal() || (reference.isAnyMember && !part.isCondition())) {
      if (part.isTemporal() && !reached_) return part;
      fail(expr.place, fmt::format("'{}' needs {} index", syntax::print(expr), part.isTemporal() ? "a constant" : "an"),
           "pick one member, or range over them with 'all', 'some' or 'sum'");
    }
    result.absorb(part, target.when);
    if (part.isCondition()) {
      cases.push_back(target.when && part.term);
    } else if (&target == &reference.targets.front()) {
      result.become(part);
    } else if (unify(part, result)) {
      result.become(ite(target.when, part, result, terms_));
    } else {
      fail(expr.place,
           fmt::format("'{}' has another type in each member, so it needs a constant index", syntax::print(expr)));
    }
  }
  if (result.isCondition()) result.term = terms_.any(cases);
  return result;
}

Value Elaborator::read(const Symbol& symbol, const Reference& reference, const Expr& expr, const Context& context) {
  switch (symbol.kind) {
    case Symbol::kConstant:
    case Symbol::kMember:
    case Symbol::kDefinition: return readDefinition(symbol, expr, context);
    case Symbol::kVariable: return readVariable(model_.variables[symbol.index], reference, expr);
    case Symbol::kState:
      requireUse(Use::Action, expr, "a state");
      if (stateReading_) {
        if (auto other = (*stateReading_)(symbol.machine, symbol.index, expr.place)) return {.shape = std::move(other)};
      }
      return Value::of(stateAtom(symbol));
    case Symbol::kEvent: requireUse(Use::Formula, expr, "an event"); return stepAtom(eventAtom(symbol.index));
    case Symbol::kOutput:
      requireUse(Use::Formula, expr, "an output");
      return stepAtom(terms_.leaf(Role::Output, symbol.index));
    case Symbol::kChannel:
    case Symbol::kMessage:
      requireUse(Use::Formula, expr, "a message");
      return messageAtom(symbol, false, nullptr, context);
    default: return stepAtom(moves(model_, symbol.index));
  }
}

Value Elaborator::readVariable(const Variable& variable, const Reference& reference, const Expr& expr) {
  requireUse(Use::Action, expr, "a variable");
  if (reference.isPrimed) requireUse(Use::Formula, expr, "a primed value");
  Storage storage = storageOf(variable, reference, expr);
  if (const uint64_t work = storage.places.size() * storage.type->width; work > 1) spend(work, expr.place);
  absl::InlinedVector<Term, 4> scalars;
  for (uint32_t i = 0; i < storage.type->width; ++i) scalars.push_back(load(storage, i, reference.isPrimed));
  Value result = std::move(storage.choice);
  result.become(rebuild(storage.type, scalars, terms_));
  result.isAboutStep = result.isAboutStep || reference.isPrimed;
  return result;
}

Term Elaborator::load(const Storage& storage, uint32_t offset, bool isPrimed) {
  absl::InlinedVector<Term, 8> options;
  for (const uint32_t place : storage.places) {
    const Term slot = model_.slots[place + offset].term;
    options.push_back(isPrimed ? afterStep(slot) : slot);
  }
  return options.size() == 1 ? options[0] : select(storage.choice.term, options);
}

Datum Elaborator::contents(const Variable& variable) {
  std::vector<Term> scalars;
  for (uint32_t i = 0; i < variable.size(); ++i) scalars.push_back(model_.slots[variable.firstSlot + i].term);
  return rebuild(variable.type, scalars, terms_);
}

Elaborator::Storage Elaborator::storageOf(const Variable& variable, const Reference& reference, const Expr& expr) {
  Storage storage{variable.type, {variable.firstSlot}, Value::of(terms_.integer(0))};
  const auto descend = [&](const TypePtr& type, uint32_t offset) {
    for (uint32_t& place : storage.places) place += offset;
    storage.type = type;
  };
  for (const Reference::Selector& selector : reference.path) {
    if (storage.type->is(Type::Kind::Optional)) {
      storage.choice.addHazard(
          {!load(storage, 0, reference.isPrimed), expr.place,
           fmt::format("{}'{}' is none", &selector == reference.path.data() ? "" : "this part of ", variable.name)});
      descend(storage.type->element, kOffsetOfOptionalValue);
    }
    const TypePtr type = storage.type;
    if (selector.field != kNone) {
      descend(type->fields[selector.field].type, offsetOfField(*type, selector.field));
      continue;
    }
    const Term size = type->index ? Term() : load(storage, 0, reference.isPrimed);
    storage.choice.absorb(selector.index);
    storage.choice.addHazard(indexHazard(*type, size, selector.index.term, variable.name, expr.place));
    const Term position =
        type->index ? selector.index.term - terms_.integer(*type->index->range.low) : selector.index.term;
    if (position.isConstant()) {
      const bool inside = position.value() >= 0 && position.value() < type->length;
      descend(type->element, offsetOfElement(*type, inside ? position.value().small() : 0));
      continue;
    }
    for (const uint32_t place : std::exchange(storage.places, {})) {
      for (uint32_t i = 0; i < type->length; ++i) storage.places.push_back(place + offsetOfElement(*type, i));
    }
    storage.type = type->element;
    storage.choice.term = storage.choice.term * terms_.integer(type->length) + position;
  }
  return storage;
}

Value Elaborator::readDefinition(const Symbol& symbol, const Expr& expr, const Context& context) {
  if (const auto& known = symbols_.definitions[symbol.index].known) return *known;
  if (symbols_.definitions[symbol.index].isBroken) throw Symbols::AlreadyReported{};
  if (seesStatesChange()) return apply(closureOf(symbol), expr, {}, context, {});
  const auto key = std::tuple(symbol.index, use_, reached_);
  if (const auto cached = definitions_.find(key); cached != definitions_.end()) return cached->second;
  const Override again(isRepeat_, false);
  Value result = apply(closureOf(symbol), expr, {}, context, {});
  bool isFree = false;
  forEachTerm(result, [&](const Term& term) { isFree = isFree || term.mentions(Role::Input); });
  if (result.isTemporal() || result.isAboutStep || isFree) return result;
  // A `def` that uses another twice would otherwise double the hazards at each level.
  absl::flat_hash_set<Term> seen;
  std::erase_if(result.hazards, [&](const Hazard& hazard) { return !seen.insert(hazard.when).second; });
  return definitions_[key] = std::move(result);
}

Value Elaborator::apply(const Closure& closure, const Expr& use, std::span<const syntax::ExprPtr> arguments,
                        const Context& context, const Expected& expected) {
  Value result;
  expand(closure, use, arguments, context,
         [&](const Context& inner) { result = value(*closure.body, inner, expected); });
  return result;
}

void Elaborator::validate(const Symbol& definition, const syntax::Name& name) {
  const Expr use{ExprKind::Name, name.text, {}, name.place};
  const ExprKind kind = symbols_.definitions[definition.index].body->kind;
  // An index may lie outside its family in a member that never uses the `def`.
  const Override reach(reached_, false);
  const bool isNone = symbols_.definitions[definition.index].body->text == "none";
  if ((kind == ExprKind::Name && !isNone) || kind == ExprKind::Member || kind == ExprKind::Index) {
    const Closure alias = closureOf(definition);
    expand(alias, use, {}, {}, [&](const Context& inner) {
      resolve(*alias.body, inner, Symbol::kData | Symbol::kMachine | Symbol::kValue);
    });
  } else {
    readDefinition(definition, use, {});
  }
}

Value Elaborator::call(const Expr& expr, const Context& context, const Expected& expected) {
  const Expr& callee = *expr.operands[0];
  const auto arguments = std::span(expr.operands).subspan(1);
  constexpr Symbol::Kinds kCallable = Symbol::kDefinition | Symbol::kEvent;
  const Binding* binding = bound(callee, context);
  if (binding && !binding->closure.parameters.empty())
    return apply(binding->closure, callee, arguments, context, expected);
  if (callee.kind == ExprKind::Name && !(binding && binding->closure.body) &&
      !symbols_.callable.contains(callee.text)) {
    if (const TypePtr type = typeNamed(callee, context); type && type->is(Type::Kind::Record))
      return construction(type, arguments, expr.place, context);
    if (std::optional<Value> result = builtin(expr, context, expected)) return std::move(*result);
    const syntax::Operator* op = syntax::operatorOf({syntax::TokenKind::Word, false, callee.text}, false);
    if (op && arguments.size() == 1 && op->kind == ExprKind::Enabled) return enabledness(*arguments[0], expr, context);
    if (op && arguments.size() == 1 && op->kind == ExprKind::Entered) return entered(*arguments[0], expr, context);
    if (op && arguments.size() == 1 && op->kind == ExprKind::Sent) return sent(*arguments[0], expr, context);
    if (op && arguments.size() == 1 && op->level == syntax::Precedence::Prefix)
      return temporal(op->kind, arguments, expr, context);
  }
  Reference reference = resolve(callee, context, kCallable);
  spreadMembers(reference, callee.place);
  return combine(reference, expr, [&](const Symbol& symbol) {
    if (symbol.kind == Symbol::kEvent) return eventWith(symbol, expr, context);
    if (symbol.kind == Symbol::kMessage) return messageAtom(symbol, false, &expr, context);
    if (symbol.kind == Symbol::kAction) return valueOf(reference, callee, context);
    if (symbol.kind == Symbol::kDefinition) return apply(closureOf(symbol), callee, arguments, context, expected);
    fail(expr.place, fmt::format("'{}' is {}, which takes no arguments", syntax::print(callee), describe(symbol.kind)),
         symbol.kind == Symbol::kVariable ? "an index goes in '[ ]'" : "");
  });
}

/// `E(n > 3)`
Value Elaborator::eventWith(const Symbol& symbol, const Expr& call, const Context& context) {
  requireUse(Use::Formula, call, "an event");
  const Event& event = model_.events[symbol.index];
  Value result;
  withArguments(event, context, [&](const Context& inner) {
    result = withConditions(terms_.leaf(Role::Event, symbol.index), call, argumentsOf(event), inner);
  });
  return result;
}

Value Elaborator::withConditions(Term subject, const Expr& call, std::span<const Field> arguments,
                                 const Context& inner) {
  Value result = stepAtom(subject);
  for (size_t i = 1; i < call.operands.size(); ++i) {
    const Expr& written = *call.operands[i];
    if (written.kind == ExprKind::Name && written.text == "_") continue;
    const Value test = value(written, inner, {});
    if (!test.isCondition() || test.isTemporal()) {
      const bool positional = i <= arguments.size() && !test.isTemporal();
      mistyped(written, test, "a condition on the event's arguments",
               positional ? fmt::format("write '{} == {}'", arguments[i - 1].name, syntax::print(written)) : "");
    }
    result.absorb(test, result.term);
    result.term = result.term && test.term;
  }
  return result;
}

Value Elaborator::entered(const Expr& state, const Expr& whole, const Context& context) {
  requireUse(Use::Formula, whole, "'entered'");
  Reference reference = throughAlias(state, context, Symbol::kState);
  if (reference.symbol().kind != Symbol::kState || reference.isPrimed) {
    fail(state.place, fmt::format("expected a state after 'entered', found {}",
                                  reference.isPrimed ? "a primed value" : describe(reference.symbol().kind)));
  }
  return combine(reference, whole,
                 [&](const Symbol& symbol) { return stepAtom(enters(model_, symbol.machine, symbol.index)); });
}

Value Elaborator::terminal(const Expr& expr, const Context& context) {
  requireUse(Use::Action, expr, "'terminal'");
  if (expr.operands.empty()) return Value::of(model_.terminal);
  const Expr& machine = *expr.operands[0];
  const Reference reference = throughAlias(machine, context, Symbol::kMachine);
  if (reference.symbol().kind != Symbol::kMachine) {
    fail(machine.place, fmt::format("expected a machine before '.', found {}", describe(reference.symbol().kind)));
  }
  if (reference.symbol().isIndexed()) {
    fail(expr.place, fmt::format("'{}' needs an index", syntax::print(expr)),
         "pick one member, or range over them with 'all' or 'some'");
  }
  return combine(reference, expr, [&](const Symbol& symbol) { return Value::of(isTerminal(model_, symbol.index)); });
}

Value Elaborator::primed(Value value, const Expr& expr) {
  requireUse(Use::Formula, expr, "a primed value");
  if (value.isTemporal() || (!value.term.isNull() && value.term.mentionsEnabled()) || value.isAboutStep) {
    fail(expr.place, "only a value of the state can be primed", "for a formula, write 'next'");
  }
  forEachTerm(value, [](Term& term) { term = afterStep(term); });
  for (Hazard& hazard : value.hazards) {
    hazard.when = afterStep(hazard.when);
    if (!hazard.value.isNull()) hazard.value = afterStep(hazard.value);
  }
  for (Premise& premise : value.premises) premise.met = afterStep(premise.met);
  value.isAboutStep = true;
  value.shape.reset();
  return value;
}

std::vector<Fairness> Elaborator::fairness(const syntax::Fairness& item, const Context& context) {
  const Expr& whole = *item.item;
  const bool hasCondition = whole.kind == ExprKind::Call;
  const Expr& subject = hasCondition ? *whole.operands[0] : whole;
  const Symbol::Kinds kinds =
      Symbol::kEvent | Symbol::kMessage | (hasCondition ? 0 : Symbol::kMachine | Symbol::kChannel);

  // A bare event of a family is each member's.
  Reference reference;
  if (subject.kind == ExprKind::Name && context.machine == kNone &&
      !symbols_.own({subject.text, subject.place}, kNone, kinds)) {
    const std::vector<const Symbol*> events = symbols_.inMachines(subject.text, Symbol::kEvent);
    if (!events.empty() && symbols_.familyOf(events.front()->machine) == symbols_.familyOf(events.back()->machine)) {
      for (const Symbol* event : events) reference.targets.push_back({*event, terms_.boolean(true)});
    }
  }
  if (reference.targets.empty()) reference = throughAlias(subject, context, kinds);
  if ((reference.symbol().kind & kinds) == 0) {
    fail(subject.place, fmt::format("expected an event{}, found {}", hasCondition ? "" : " or a machine",
                                    describe(reference.symbol().kind)));
  }
  spreadMembers(reference, subject.place);

  std::vector<Fairness> items;
  for (const Reference::Target& target : reference.targets) {
    if (!target.when.isTrue()) fail(subject.place, "the index of a fair item must be a constant");
    const bool isOfChannel = (target.symbol.kind & (Symbol::kChannel | Symbol::kMessage)) != 0;
    if (isOfChannel && !hasCondition) {
      addChannelFairness(target.symbol, item, items);
      continue;
    }
    const Value step = isOfChannel    ? messageAtom(target.symbol, false, &whole, context)
                       : hasCondition ? eventWith(target.symbol, whole, context)
                                      : read(target.symbol, reference, whole, context);
    requirePlainStep(step, whole);
    if (!step.hazards.empty()) {
      fail(step.hazards.front().place, "the condition of a fair item must not be able to fault",
           "rule that out with 'and' before it");
    }
    items.push_back({step.term, item.strong, whole.place});
  }
  return items;
}

}  // namespace fsmcheck::model
