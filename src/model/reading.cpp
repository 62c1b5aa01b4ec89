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

Value stepAtom(Term signal) { return {{signal}, Sort::Bool, {}, true}; }

}  // namespace

Value Elaborator::named(const Expr& expr, const Context& context, const Expected& expected) {
  if (const Binding* binding = bound(expr, context)) {
    if (binding->closure.body) return apply(binding->closure, expr, {}, context, expected);
    if (!binding->term.isConstant()) requireUse(Use::Action, expr, "an event's argument");
    return Value::of(binding->term, binding->labels);
  }
  if (expected.labels && expr.kind == ExprKind::Name &&
      (context.machine == kNone || !symbols_.own({expr.text, expr.place}, context.machine, Symbol::kData))) {
    if (const auto member = symbols_.member(expected.labels, expr.text))
      return *symbols_.definitions[member->index].known;
  }
  constexpr Symbol::Kinds kOfState = Symbol::kData | Symbol::kMember | Symbol::kState;
  const Symbol::Kinds usual = use_ == Use::Formula ? kOfState | Symbol::kEvent | Symbol::kOutput : kOfState;
  Reference reference = resolve(expr, context, expected.kinds != 0 ? expected.kinds : usual);
  const Symbol::Kind kind = reference.symbol().kind;
  // A machine is the step atom "it moves", which `M == idle` surely does not mean.
  if (kind == Symbol::kEnum ||
      (kind == Symbol::kMachine && (use_ != Use::Formula || expected.kinds == Symbol::kData))) {
    fail(expr.place, fmt::format("'{}' is {}, not a value", syntax::print(expr), describe(kind)),
         fmt::format("write '{}.{}'", syntax::print(expr), kind == Symbol::kEnum ? "MEMBER" : "STATE"));
  }
  spreadMembers(reference, expr.place);
  return combine(reference, expr, [&](const Symbol& symbol) { return read(symbol, reference, expr, context); });
}

/// The value of whichever target the indices pick.
Value Elaborator::combine(const Reference& reference, const Expr& expr,
                          absl::FunctionRef<Value(const Symbol&)> valueOf) {
  const Value& evaluation = reference.evaluation;
  if (reference.targets.size() == 1 && evaluation.hazards.empty() && !evaluation.isAboutStep) {
    return valueOf(reference.symbol());
  }
  Value result = evaluation;
  std::vector<Term> cases;
  for (const Reference::Target& target : reference.targets) {
    Value part = valueOf(target.symbol);
    if (part.isTemporal() || (reference.isAnyMember && part.sort != Sort::Bool)) {
      if (part.isTemporal() && !reached_) return part;
      fail(expr.place, fmt::format("'{}' needs {} index", syntax::print(expr), part.isTemporal() ? "a constant" : "an"),
           "pick one member, or range over them with 'all', 'some' or 'sum'");
    }
    result.absorb(part, target.when);
    result.sort = part.sort;
    result.labels = part.labels;
    if (part.sort == Sort::Bool) cases.push_back(target.when && part.term);
    if (part.sort != Sort::Bool)
      result.term = result.term.isNull() ? part.term : ite(target.when, part.term, result.term);
  }
  if (result.sort == Sort::Bool) result.term = terms_.any(cases);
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
    default: return stepAtom(terms_.leaf(Role::Moves, symbol.index));
  }
}

Value Elaborator::readVariable(const Variable& variable, const Reference& reference, const Expr& expr) {
  requireUse(Use::Action, expr, "a variable");
  Value result = offsetOf(variable, reference, expr);
  const Term offset = result.term;
  const Slot& first = model_.slots[variable.firstSlot];
  if (offset.isConstant()) {
    const bool inside = offset.value() >= 0 && offset.value() < variable.size();
    result.term = model_.slots[variable.firstSlot + (inside ? offset.value().small() : 0)].term;
    if (reference.isPrimed) result.term = afterStep(result.term);
  } else {
    spend(variable.size(), expr.place);
    std::vector<Term> elements;
    for (const Slot& slot : std::span(&first, variable.size())) {
      elements.push_back(reference.isPrimed ? afterStep(slot.term) : slot.term);
    }
    result.term = select(offset, elements);
  }
  if (reference.isPrimed) requireUse(Use::Formula, expr, "a primed value");
  result.isAboutStep = result.isAboutStep || reference.isPrimed;
  result.sort = first.term.sort();
  result.labels = first.labels;
  return result;
}

Value Elaborator::offsetOf(const Variable& variable, const Reference& reference, const Expr& expr) {
  if (reference.subscripts.size() < variable.dimensions.size()) {
    fail(expr.place, fmt::format("'{}' is an array", syntax::print(expr)),
         fmt::format("pick an element: '{}[i]'", syntax::print(expr)));
  }
  Value offset = Value::of(terms_.integer(0));
  for (size_t i = 0; i < variable.dimensions.size(); ++i) {
    const Term index = reference.subscripts[i].term;
    const Interval range{Number(0), Number(variable.dimensions[i] - 1)};
    offset.absorb(reference.subscripts[i]);
    if (const Term outside = !within(index, range); !outside.isFalse()) {
      offset.addHazard({outside, expr.place,
                        fmt::format("index {{}} is outside {} of '{}'", describe(range), variable.name), index});
    }
    offset.term = i == 0 ? index : offset.term * terms_.integer(variable.dimensions[i]) + index;
  }
  return offset;
}

Value Elaborator::readDefinition(const Symbol& symbol, const Expr& expr, const Context& context) {
  if (const auto& known = symbols_.definitions[symbol.index].known) return *known;
  if (symbols_.definitions[symbol.index].isBroken) throw Symbols::AlreadyReported{};
  if (seesStatesChange()) return apply(closureOf(symbol), expr, {}, context, {});
  const auto key = std::tuple(symbol.index, use_, reached_);
  if (const auto cached = definitions_.find(key); cached != definitions_.end()) return cached->second;
  Value result = apply(closureOf(symbol), expr, {}, context, {});
  if (result.isTemporal() || result.isAboutStep || result.term.mentions(Role::Input)) return result;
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
  if (kind == ExprKind::Name || kind == ExprKind::Member || kind == ExprKind::Index) {
    const Closure alias = closureOf(definition);
    expand(alias, use, {}, {},
           [&](const Context& inner) { resolve(*alias.body, inner, Symbol::kData | Symbol::kMachine); });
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
    if (callee.text == "min" || callee.text == "max" || callee.text == "abs")
      return builtin(callee.text, expr, context);
    const syntax::Operator* op = syntax::operatorOf({syntax::TokenKind::Word, false, callee.text}, false);
    if (op && arguments.size() == 1 && op->kind == ExprKind::Enabled) return enabledness(*arguments[0], expr, context);
    if (op && arguments.size() == 1 && op->kind == ExprKind::Entered) return entered(*arguments[0], expr, context);
    if (op && arguments.size() == 1 && op->level == syntax::Precedence::Prefix)
      return temporal(op->kind, arguments, expr, context);
  }
  Reference reference = resolve(callee, context, kCallable);
  spreadMembers(reference, callee.place);
  return combine(reference, expr, [&](const Symbol& symbol) {
    if (symbol.kind == Symbol::kEvent) return eventWith(symbol, expr, context);
    if (symbol.kind == Symbol::kDefinition) return apply(closureOf(symbol), callee, arguments, context, expected);
    fail(expr.place, fmt::format("'{}' is {}, which takes no arguments", syntax::print(callee), describe(symbol.kind)),
         symbol.kind == Symbol::kVariable ? "an index goes in '[ ]'" : "");
  });
}

/// `E(n > 3)`
Value Elaborator::eventWith(const Symbol& symbol, const Expr& call, const Context& context) {
  requireUse(Use::Formula, call, "an event");
  const Event& event = model_.events[symbol.index];
  Value result = stepAtom(terms_.leaf(Role::Event, symbol.index));
  withArguments(event, context, [&](const Context& inner) {
    for (size_t i = 1; i < call.operands.size(); ++i) {
      const Expr& written = *call.operands[i];
      const Value test = value(written, inner, {});
      if (test.sort != Sort::Bool || test.isTemporal()) {
        const bool positional = i <= event.parameters.size() && !test.isTemporal();
        mistyped(
            written, test, "a condition on the event's arguments",
            positional ? fmt::format("write '{} == {}'", event.parameters[i - 1].name, syntax::print(written)) : "");
      }
      result.absorb(test, result.term);
      result.term = result.term && test.term;
    }
  });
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
  if (value.isTemporal() || value.term.mentionsEnabled() || value.isAboutStep) {
    fail(expr.place, "only a value of the state can be primed", "for a formula, write 'next'");
  }
  value.term = afterStep(value.term);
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
  const Symbol::Kinds kinds = hasCondition ? Symbol::kEvent : Symbol::kEvent | Symbol::kMachine;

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
    const Value step =
        hasCondition ? eventWith(target.symbol, whole, context) : read(target.symbol, reference, whole, context);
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
