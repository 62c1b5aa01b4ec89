// Guards and actions.
#include <algorithm>
#include <forward_list>

#include <fmt/core.h>

#include "base/plural.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "model/statement_analysis.hpp"
#include "syntax/printer.hpp"
#include "term/interval.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {

using syntax::ExprKind;

Checked Elaborator::guard(const Expr& expr, const Context& context) {
  const Override use(use_, Use::Guard);
  return condition(expr, context).checked();
}

Checked Elaborator::pattern(const Event& event, std::span<const syntax::ExprPtr> arguments, const Context& context) {
  const Override use(use_, Use::Guard);
  const std::vector<Field> fields = argumentsOf(event);
  const Place place = arguments.front()->place.through(arguments.back()->place);
  const std::vector<const Expr*> given = argumentsFor(fields, arguments, event.name, place, true);
  const std::vector<Term> scalars = scalarsOf(event);
  Value result = Value::of(terms_.boolean(true));
  for (size_t i = 0, offset = 0; i < fields.size(); offset += fields[i++].type->width) {
    if (!given[i]) continue;
    const Expr& written = *given[i];
    const auto isOwnName = [&](const Expr& each) {
      return each.kind == ExprKind::Name && each.text == fields[i].name && !bound(each, context) &&
             !symbols_.has(each.text, Symbol::kData | Symbol::kMember);
    };
    if (isOwnName(written)) {
      fail(written.place, "a transition does not list its event's arguments",
           "its guard and action read them by their declared names; here stands a value that one must have, or '_'");
    }
    if (std::ranges::any_of(written.operands, [&](const syntax::ExprPtr& each) { return isOwnName(*each); })) {
      fail(written.place, "here stands a value that the argument must have, and it cannot read the argument",
           fmt::format("a condition goes in the guard: '[{}]'", syntax::print(written)));
    }
    Value argument{rebuild(fields[i].type, std::span(scalars).subspan(offset), terms_)};
    Value wanted = value(written, context, Expected::of(fields[i].type));
    if (!unify(argument, wanted))
      mistyped(written, wanted, describe(*fields[i].type),
               fmt::format("a condition goes in the guard: '[{} > 0]'", fields[i].name));
    result.absorb(wanted, result.term);
    result.term = result.term && equal(argument, wanted, terms_);
  }
  return std::move(result).checked();
}

Checked Elaborator::startCondition(const Expr& expr, const Context& context) {
  const Override use(use_, Use::Action);
  Checked result = condition(expr, context).checked();
  if (result.term.mentions(Role::Input)) fail(expr.place, "'unknown' cannot stand in an 'init'");
  for (const Term leaf : leaves(result.term, Role::State)) {
    const auto owns = [&](const Machine& machine) { return !machine.chart && machine.control == leaf.index(); };
    if (!model_.slots[leaf.index()].type && std::none_of(model_.machines.begin(), model_.machines.end(), owns))
      fail(expr.place, "an 'init' cannot read the states of a statechart",
           "it is judged before they are entered; use 'initial'");
  }
  return result;
}

std::vector<Statement> Elaborator::action(const syntax::Block& block, const Context& context, bool reached) {
  const Override use(use_, Use::Action);
  const Override actor(actor_, actor_ == kNone ? context.machine : actor_);
  const Override reach(reached_, reached_ && reached);
  Block result;
  statements(block, context, result);
  return result;
}

std::vector<Statement> Elaborator::transitionAction(const syntax::Block& block, const Context& context, bool reached) {
  const Override first(mayRendezvous_, true);
  return action(block, context, reached);
}

uint32_t Elaborator::output(const syntax::Name& name, const Context& context) const {
  const Symbol* symbol = symbols_.find(name, context.machine, Symbol::kOutput);
  if (!symbol) symbol = symbols_.qualified(name, Symbol::kOutput);
  if (symbol) return symbol->index;
  symbols_.unknown(name, Symbol::kOutput, std::nullopt,
                   fmt::format("declare it: 'outputs {}'", syntax::printName(name.text)));
}

void Elaborator::statements(const syntax::Block& block, const Context& outer, Block& into) {
  using Written = syntax::Statement::Kind;
  std::forward_list<Binding> lets;
  Context context = outer;
  for (const syntax::Statement& each : block) {
    if (context.isExpansion) spend(1, each.place);
    if (each.kind != Written::Let && each.kind != Written::Call && each.kind != Written::Send) mayRendezvous_ = false;
    switch (each.kind) {
      case Written::Assign:
      case Written::Choose: assignment(each, context, into); break;
      case Written::If: {
        Statement branch{
            .kind = Statement::Kind::If, .value = condition(*each.value, context).checked(), .place = each.place};
        branch.body = action(each.body, context, !branch.value.term.isFalse());
        branch.otherwise = action(each.otherwise, context, !branch.value.term.isTrue());
        into.push_back(std::move(branch));
        break;
      }
      case Written::For: loop(each, context, into); break;
      case Written::Output:
        into.push_back({.kind = Statement::Kind::Output, .index = output(each.name, context), .place = each.place});
        break;
      case Written::Raise: into.push_back(raise(each, context)); break;
      case Written::Let: {
        Datum named = pinned(value(*each.value, context, {}), each.place, into);
        context = context.with(lets.emplace_front(Binding{each.name.text, context.bindings, std::move(named)}));
        break;
      }
      case Written::Assert: {
        Value claim = condition(*each.value, context);
        claim.addHazard({!claim.term, each.place, fmt::format("the assertion '{}' fails", syntax::print(*each.value))});
        check(std::move(claim.hazards), each.place, into);
        break;
      }
      case Written::Call: invoke(each, context, into); break;
      case Written::Send: send(each, context, into); break;
    }
  }
}

void Elaborator::check(std::vector<Hazard> hazards, Place place, Block& into) const {
  if (!hazards.empty())
    into.push_back({.kind = Statement::Kind::If, .value = {terms_.boolean(true), std::move(hazards)}, .place = place});
}

Term Elaborator::newLocal(Sort sort, Interval range) {
  return terms_.leaf(Role::Scratch, kFirstLocal + locals_++, sort, std::move(range));
}

/// The same value, which later assignments leave as it is.
Datum Elaborator::pinned(Value value, Place place, Block& into) {
  Statement let{
      .kind = Statement::Kind::Let, .value = {terms_.boolean(true), std::move(value.hazards)}, .place = place};
  forEachTerm(value, [&](Term& term) {
    if (!term.mentions(Role::State) && !term.mentions(Role::Scratch)) return;
    let.values.push_back(term);
    term = let.locals.emplace_back(newLocal(term.sort(), term.range()));
  });
  if (!let.locals.empty() || !let.value.hazards.empty()) into.push_back(std::move(let));
  return std::move(static_cast<Datum&>(value));
}

void Elaborator::loop(const syntax::Statement& statement, const Context& context, Block& into) {
  Domain over = domain(*statement.range, context);
  if (over.collection) over.collection = Value{pinned(*over.collection, statement.place, into)};
  std::vector<Block> turns;
  repeat(statement.name.text, over, statement.name.place, context, [&](const Context& inner, Term present) {
    Block& turn = turns.emplace_back(action(statement.body, inner));
    if (!present.isTrue())
      turn = {{.kind = Statement::Kind::If, .value = {present}, .body = std::move(turn), .place = statement.place}};
    return false;
  });
  // A set that is stored is gone through in the order of its type.
  const Type* symmetric = over.symmetricPart();
  const bool hasOrder = !over.isUnordered() || (!symmetric && over.collection->storedAs &&
                                                over.collection->items.size() == over.collection->storedAs->width);
  if (const std::optional<std::string> culprit = hasOrder ? std::nullopt : orderDependence(turns, model_)) {
    fail(statement.name.place,
         fmt::format("what this 'for' does to {} depends on the order of its turns, and {}", *culprit,
                     symmetric ? fmt::format("the values of the symmetric type {} have none", symmetric->name)
                               : "a set has none"),
         "let each turn change its own element, or add to a count or a set; or use 'count', 'some', 'max' or 'x := any "
         "in s'");
  }
  for (Block& turn : turns) std::move(turn.begin(), turn.end(), std::back_inserter(into));
}

/// Nothing unless it names a variable or a part of one, a machine or a channel.
std::optional<Reference> Elaborator::pinnedReference(const Expr& argument, const Context& context, Block& into) {
  if (argument.kind != ExprKind::Name && argument.kind != ExprKind::Member && argument.kind != ExprKind::Index)
    return std::nullopt;
  constexpr Symbol::Kinds kByReference = Symbol::kVariable | Symbol::kMachine | Symbol::kChannel;
  const Binding* binding = bound(argument, context);
  if (argument.kind == ExprKind::Name &&
      (binding ? binding->hasValue() : !symbols_.has(argument.text, kByReference | Symbol::kDefinition)))
    return std::nullopt;
  Reference reference = throughAlias(argument, context, kByReference | Symbol::kData | Symbol::kValue);
  if ((reference.symbol().kind & kByReference) == 0) return std::nullopt;
  check(std::exchange(reference.evaluation.hazards, {}), argument.place, into);
  for (Reference::Target& target : reference.targets)
    target.when = pinned(Value::of(target.when), argument.place, into).term;
  for (Reference::Selector& each : reference.path) {
    if (each.field == kNone) each.index = {pinned(each.index, argument.place, into)};
  }
  return reference;
}

void Elaborator::invoke(const syntax::Statement& statement, const Context& context, Block& into) {
  const bool hasArguments = statement.value->kind == ExprKind::Call;
  const Expr& callee = hasArguments ? *statement.value->operands[0] : *statement.value;
  const auto arguments = std::span(statement.value->operands).subspan(hasArguments ? 1 : 0);
  const auto level = deeper(callee, context);
  if (callee.kind == ExprKind::Name && !symbols_.has(callee.text, Symbol::kEveryKind))
    symbols_.unknown({callee.text, callee.place}, Symbol::kAction, std::nullopt,
                     callee.text == "skip"
                         ? "to do nothing, write nothing"
                         : fmt::format("declare it: 'action {} {{ ... }}'", syntax::print(*statement.value)));
  const Reference named = resolve(callee, context, Symbol::kAction);
  const Symbol& symbol = named.symbol();
  if (symbol.kind != Symbol::kAction || named.targets.size() > 1) {
    fail(callee.place,
         fmt::format("expected an action, found {}",
                     symbol.kind == Symbol::kAction ? "that of any member" : describe(symbol.kind)),
         symbol.kind == Symbol::kMessage    ? fmt::format("write 'send {}'", syntax::print(*statement.value))
         : symbol.kind == Symbol::kVariable ? fmt::format("write '{} := value'", syntax::print(callee))
                                            : "");
  }
  const syntax::Action& declared = symbols_.actions[symbol.index];
  if (arguments.size() != declared.parameters.size()) {
    fail(statement.place, fmt::format("'{}' takes {}, not {}", declared.name.text,
                                      plural(declared.parameters.size(), "argument"), arguments.size()));
  }
  requireNoRecursion(&declared, callee, context);
  const Context::Call call{&declared, context.calls};
  Context inner{symbol.machine, nullptr, &call, true};
  std::forward_list<Reference> references;
  std::forward_list<Binding> bindings;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Expr& argument = *arguments[i];
    Binding& binding = bindings.emplace_front(Binding{declared.parameters[i].text, inner.bindings});
    if (std::optional<Reference> reference = pinnedReference(argument, context, into)) {
      binding.reference = &references.emplace_front(std::move(*reference));
    } else if (argument.kind == ExprKind::Name && !bound(argument, context) &&
               symbols_.has(argument.text, Symbol::kMember | Symbol::kType)) {
      binding.closure = {&argument, {}, context, true};  // Where it is used tells which enum it belongs to.
    } else {
      binding.value = pinned(value(argument, context, {}), argument.place, into);
    }
    inner = inner.with(binding);
  }
  statements(declared.body, inner, into);
}

Flat Elaborator::stored(Value value, const Type& type, const std::string& name, Place place) {
  if (value.isTemporal() || !isAssignable(*value.type, type)) {
    const Type* symmetric = symmetricPartOf(type);
    std::string hint;
    if (value.is(Type::Kind::Real) && type.isNumber()) hint = "'/' gives a real; 'div' rounds down";
    if (value.is(Type::Kind::Optional) && !value.type->element)
      hint = fmt::format("to allow that, declare it as '{}'",
                         spell(Type{.kind = Type::Kind::Optional, .element = TypePtr(TypePtr(), &type)}));
    if (symmetric && (value.isNumber() || value.is(Type::Kind::List)))
      hint = fmt::format("no number or position names a value of {}", symmetric->name);
    if (value.is(Type::Kind::List) && type.is(Type::Kind::Set)) hint = "a set is written '{a, b}'";
    if (value.is(Type::Kind::Set) && type.isSequence()) hint = "a list is written '[a, b]'";
    if (value.is(Type::Kind::List) && type.is(Type::Kind::Array) && value.type->length < type.length)
      fail(place, fmt::format("this list has {} values, but '{}' needs {}", value.type->length, name, type.length));
    fail(place,
         fmt::format("'{}' holds {}, but this is {}", name,
                     type.is(Type::Kind::Bool) ? "true or false" : describe(type), kindOf(value)),
         hint);
  }
  if (type.width > 1) spend(type.width, place);
  Flat flat = flatten(value, type, terms_, name, place);
  flat.hazards.insert(flat.hazards.begin(), value.hazards.begin(), value.hazards.end());
  return flat;
}

void Elaborator::assignment(const syntax::Statement& statement, const Context& context, Block& into) {
  const Expr& written = *statement.target;
  const Reference reference = throughAlias(written, context, Symbol::kVariable);
  const Symbol::Kind kind = reference.symbol().kind;
  if (kind != Symbol::kVariable) {
    fail(written.place,
         fmt::format("only a variable can be assigned, and '{}' is {}", syntax::print(written), describe(kind)),
         kind == Symbol::kChannel ? "write 'send channel.MESSAGE'" : "");
  }
  if (reference.isPrimed) fail(written.place, "an assigned variable takes no prime");
  if (reference.isAnyMember)
    fail(written.place, fmt::format("'{}' needs an index", syntax::print(written)), "pick one member, or use 'for'");

  check(reference.evaluation.hazards, statement.place, into);
  forTarget(reference.targets, statement.place, into, [&](const Symbol& symbol, Block& branch) {
    const Variable& variable = model_.variables[symbol.index];
    Storage storage = storageOf(variable, reference, written);
    if (storage.places.size() > 1) spend(storage.places.size() * storage.type->width, statement.place);
    Flat flat = assignedValue(statement, storage.type, variable.name, context, branch);
    for (Hazard& hazard : flat.hazards) storage.choice.hazards.push_back(std::move(hazard));
    branch.push_back({.index = symbol.index,
                      .value = std::move(storage.choice).checked(),
                      .places = std::move(storage.places),
                      .values = std::move(flat.scalars),
                      .place = statement.place});
  });
}

Flat Elaborator::assignedValue(const syntax::Statement& statement, const TypePtr& type, const std::string& name,
                               const Context& context, Block& into) {
  if (statement.range && statement.range->high) {
    // A clock takes whole numbers only.
    const bool isClock = type->is(Type::Kind::Real) && type->range.low && !type->range.high;
    return anyBetween(statement, isClock ? rangeType(Sort::Int, type->range) : type, name, context, into);
  }
  if (statement.range)
    return stored(anyOf(domain(*statement.range, context, type), statement.place, into), *type, name, statement.place);
  if (statement.value && statement.value->kind != ExprKind::Unknown) {
    Value given = value(*statement.value, context, Expected::of(type));
    // A value of the wrong type is blamed where it stands, and one that does not fit on the whole statement.
    const bool isMistyped = !isAssignable(*given.type, *type);
    return stored(std::move(given), *type, isMistyped ? syntax::print(*statement.target) : name,
                  isMistyped ? statement.value->place : statement.place);
  }
  std::vector<Term> scalars;
  for (const Scalar& each : scalarsOf(type, {}))
    scalars.push_back(statement.value ? freeChoice(*statement.value, context, &each)
                                      : newLocal(each.sort(), each.range));
  if (!statement.value) into.push_back({.kind = Statement::Kind::Choose, .locals = scalars, .place = statement.place});
  return {normalised(type, scalars, terms_)};
}

/// `any in low..high`
Flat Elaborator::anyBetween(const syntax::Statement& statement, const TypePtr& type, const std::string& name,
                            const Context& context, Block& into) {
  const TypePtr& held = type->is(Type::Kind::Optional) ? type->element : type;
  if (!held->isNumber() && !held->labels) {
    fail(statement.place,
         held->is(Type::Kind::Bool) ? "true and false form no range"
                                    : fmt::format("the values of '{}' form no range", spell(*held)),
         "write 'any' alone");
  }
  const auto end = [&](const Expr& expr) {
    Value result = unwrapped(value(expr, context, Expected::of(held)), expr);
    if (!isAssignable(*result.type, *held)) stored(result, *held, syntax::print(*statement.target), expr.place);
    return result;
  };
  Value low = end(*statement.range->low);
  const Value high = end(*statement.range->high);
  low.absorb(high);
  low.addHazard({less(high.term, low.term), statement.place, "the range of 'any' is empty"});
  const Term chosen = newLocal(held->sort(), hull(low.term.range(), high.term.range()));
  into.push_back({.kind = Statement::Kind::Choose,
                  .value = {{}, low.hazards},
                  .locals = {chosen},
                  .values = {low.term, high.term},
                  .place = statement.place});
  Flat flat = flatten({held, chosen}, *type, terms_, name, statement.place);
  const Term endOutside = !within(low.term, {held->range.low, {}}) || !within(high.term, {{}, held->range.high});
  for (Hazard& hazard : flat.hazards) hazard.when = endOutside && hazard.when;
  return flat;
}

/// A choice that falls on an item which is not present stands for the last one that is.
Value Elaborator::anyOf(Domain options, Place place, Block& into) {
  const auto choose = [&](int64_t first, uint64_t count) {
    const Term chosen = newLocal(Sort::Int, {first, first + static_cast<int64_t>(count) - 1});
    into.push_back({.kind = Statement::Kind::Choose, .locals = {chosen}, .place = place});
    return chosen;
  };
  if (!options.collection) return {{options.span.type, choose(options.span.first, options.span.count)}};
  Value result = std::move(*options.collection);
  if (!result.type->element) fail(place, "there is nothing to choose from");
  std::vector<Datum> items;
  std::vector<Term> present;
  for (size_t i = 0; i < result.items.size(); ++i) {
    if (isPresent(result, i).isFalse()) continue;
    items.push_back(result.items[i]);
    present.push_back(isPresent(result, i));
  }
  result.addHazard({!terms_.any(present), place, "there is nothing for 'any' to choose from"});
  if (items.empty()) {
    result.become(placeholder(result.type->element, terms_));
    return result;
  }
  spend(items.size(), place);
  Term fallback = terms_.integer(0);
  for (size_t i = 1; i < items.size(); ++i)
    fallback = ite(present[i], terms_.integer(static_cast<int64_t>(i)), fallback);
  const Term chosen = choose(0, items.size());
  result.become(select(ite(select(chosen, present), chosen, fallback), items, terms_));
  return result;
}

/// The index is read once, so the targets' statements are the branches of one balanced tree of `if`.
void Elaborator::forTarget(std::span<const Reference::Target> targets, Place place, Block& into,
                           absl::FunctionRef<void(const Symbol&, Block&)> make) {
  if (targets.size() == 1) return make(targets.front().symbol, into);
  const size_t half = targets.size() / 2;
  std::vector<Term> conditions;
  for (const Reference::Target& target : targets.first(half)) conditions.push_back(target.when);
  Statement branch{.kind = Statement::Kind::If, .value = {terms_.any(conditions)}, .place = place};
  forTarget(targets.first(half), place, branch.body, make);
  forTarget(targets.subspan(half), place, branch.otherwise, make);
  into.push_back(std::move(branch));
}

}  // namespace fsmcheck::model
