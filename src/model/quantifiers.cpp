// What ranges over a domain: quantifiers, totals, and sets by comprehension. Each is expanded, case by case.
#include <algorithm>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;

bool isPlain(const Value& value) { return !value.isTemporal() && !value.isAboutStep; }

/// A value that has only what comes of evaluating the domain.
Value evaluationOf(const Elaborator::Domain& domain, Term term) {
  Value value = Value::of(term);
  if (domain.collection) value.absorb(*domain.collection);
  return value;
}

}  // namespace

Elaborator::Span Elaborator::constantSpan(const syntax::Range& range, const Context& context) {
  if (range.high) {
    const int64_t first = constantInteger(*range.low, context);
    return {first, static_cast<uint64_t>(std::max<int64_t>(constantInteger(*range.high, context) - first + 1, 0))};
  }
  const TypePtr type = typeNamed(*range.low, context);
  if (!type && range.low->kind == ExprKind::Name && !bound(*range.low, context) &&
      !symbols_.has(range.low->text, Symbol::kEveryKind))
    symbols_.unknownType({range.low->text, range.low->place});
  if (!type || !type->isOrdinal())
    fail(range.place(), "expected a range, an enum or a symmetric type", "a range is written 'low..high'");
  const Number count = *type->range.high - *type->range.low + 1;
  if (!type->range.low->isSmall() || !type->range.high->isSmall() || count > int64_t{1} << 61)
    fail(range.place(), "this range is too large to count with");
  return {type->range.low->small(), static_cast<uint64_t>(count.small()), type->isNumber() ? typeOf(Sort::Int) : type};
}

Elaborator::Domain Elaborator::constantDomain(const syntax::Range& range, const Context& context) {
  const Override use(use_, Use::Constant);
  Domain result = domain(range, context);
  if (result.collection) refuseHazards(result.collection->hazards);
  return result;
}

Elaborator::Domain Elaborator::domain(const syntax::Range& range, const Context& context, const TypePtr& expected) {
  const TypePtr type = range.high ? nullptr : typeNamed(*range.low, context);
  if (range.high || (type && type->isOrdinal())) return {constantSpan(range, context)};
  if (type) {
    requireListable(*type, range.place());
    const TypePtr every = storedSetOf(type, terms_);
    return {{}, Value{rebuild(every, std::vector(every->width, terms_.boolean(true)), terms_)}};
  }
  Value whole = unwrapped(value(*range.low, context, {Symbol::kData, expected}), *range.low);
  if (!whole.is(Type::Kind::Set) && !whole.type->isSequence())
    mistyped(*range.low, whole, "a range, a type, a set or a list",
             whole.isNumber() ? "a range is written 'low..high'" : "");
  if (whole.is(Type::Kind::Set)) {
    if (!whole.storedAs) spend(whole.items.size() * whole.items.size() / 64, range.place());
    whole.become(withoutRepeats(whole, terms_));
  } else if (whole.type->index && whole.type->index->is(Type::Kind::Symmetric)) {
    fail(range.place(),
         fmt::format("the elements of this array have no order, since {} is symmetric", whole.type->index->name),
         fmt::format("range over its indices: 'i in {}'", whole.type->index->name));
  }
  return {{}, std::move(whole)};
}

void Elaborator::repeat(const std::string& variable, const Domain& domain, Place place, const Context& context,
                        Turn turn) {
  const std::optional<Value>& whole = domain.collection;
  const uint64_t count = whole ? whole->items.size() : domain.span.count;
  spend(count, place);
  Binding binding{variable, context.bindings};
  Context inner = context.with(binding);
  inner.isExpansion = true;
  bool isChecked = isRepeat_;
  for (uint64_t i = 0; i < count; ++i) {
    const Term present = whole ? isPresent(*whole, i) : terms_.boolean(true);
    if (present.isFalse()) continue;
    binding.value =
        whole ? whole->items[i] : Datum{domain.span.type, terms_.integer(domain.span.first + static_cast<int64_t>(i))};
    const Override again(isRepeat_, isChecked);
    const bool isOfState = turn(inner, present);
    isChecked = isChecked || (whole && isOfState);
  }
}

/// Over an empty domain it visits one case that is not present, so that the body's errors and type are still known.
void Elaborator::forEachCase(const Expr& quantifier, const Domain& domain, const Context& context, Turn visit) {
  bool isEmpty = true;
  repeat(quantifier.text, domain, quantifier.place, context, [&](const Context& inner, Term present) {
    isEmpty = false;
    return visit(inner, present);
  });
  if (!isEmpty || (domain.collection && !domain.collection->type->element)) return;
  const Override reach(reached_, false);
  const Binding binding{quantifier.text, context.bindings,
                        domain.collection ? placeholder(domain.collection->type->element, terms_)
                                          : Datum::of(terms_.integer(domain.span.first))};
  Context inner = context.with(binding);
  inner.isExpansion = true;
  visit(inner, terms_.boolean(false));
}

/// A set has no first member, so there every case is evaluated, and may fault.
Value Elaborator::quantified(const Expr& expr, const Context& context) {
  const bool isAll = expr.kind == ExprKind::All;
  const Domain over = domain(rangeOf(expr), context);
  std::vector<Value> operands;
  if (Value start = evaluationOf(over, terms_.boolean(isAll)); !start.hazards.empty())
    operands.push_back(std::move(start));
  bool open = true;
  forEachCase(expr, over, context, [&](const Context& inner, Term present) {
    Value next = condition(*expr.operands.back(), inner, open);
    const bool isOfState = isPlain(next);
    if (present.isFalse()) return isOfState;
    if (!present.isTrue()) {
      Value member = Value::of(present);
      member.isAboutStep = over.collection->isAboutStep;
      next = pair(isAll ? Formula::Kind::Implies : Formula::Kind::And, std::move(member), std::move(next), expr.place);
    }
    if (!over.isUnordered() && !next.isTemporal() && next.term == terms_.boolean(!isAll)) open = false;
    operands.push_back(std::move(next));
    return isOfState;
  });
  if (operands.size() == 1) return std::move(operands.front());
  return connective(isAll ? Formula::Kind::And : Formula::Kind::Or, std::move(operands), expr.place, {},
                    !over.isUnordered());
}

Value Elaborator::total(const Expr& expr, const Context& context) {
  const Expr& body = *expr.operands.back();
  const Domain over = domain(rangeOf(expr), context);
  const Term zero = terms_.integer(0);
  Value result = evaluationOf(over, zero);
  std::vector<Term> addends{zero};
  forEachCase(expr, over, context, [&](const Context& inner, Term present) {
    const Value part = expr.kind == ExprKind::Sum ? number(body, inner) : condition(body, inner);
    if (part.isTemporal()) mistyped(body, part, "a condition on one state or step");
    if (part.is(Type::Kind::Real)) result.type = typeOf(Sort::Real);
    if (present.isFalse()) return isPlain(part);
    present.isTrue() ? result.absorb(part) : result.absorb(part, present);
    addends.push_back(expr.kind == ExprKind::Sum ? ite(present, part.term, zero)
                                                 : ite(present && part.term, terms_.integer(1), zero));
    return isPlain(part);
  });
  result.term = terms_.sum(addends);
  return result;
}

Value Elaborator::extreme(const Expr& expr, const Context& context) {
  const syntax::Range range = rangeOf(expr);
  const Domain over = domain(range, context);
  Value result = evaluationOf(over, terms_.integer(0));
  Term found = terms_.boolean(false);
  forEachCase(expr, over, context, [&](const Context& inner, Term present) {
    const Value part = number(*expr.operands.back(), inner);
    if (part.is(Type::Kind::Real)) result.type = typeOf(Sort::Real);
    result.absorb(part, present);
    const Term best = ite(found, extremeOf(result.term, part.term, expr.kind == ExprKind::Max), part.term);
    result.term = found.isFalse() ? part.term : ite(present, best, result.term);
    found = found || present;
    return isPlain(part);
  });
  result.addHazard({!found, expr.place,
                    fmt::format("'{}' is empty, so it has no {}", syntax::print(range),
                                expr.kind == ExprKind::Max ? "max" : "min")});
  return result;
}

/// `{x in s: c}` or `{e: x in s}`
Value Elaborator::comprehension(const Expr& expr, const Context& context, const Expected& expected) {
  const Expr& body = *expr.operands.back();
  const bool filters = expr.kind == ExprKind::Filter;
  const Domain over = domain(rangeOf(expr), context);
  Value result = evaluationOf(over, terms_.boolean(true));
  result.become({});
  TypePtr element;
  forEachCase(expr, over, context, [&](const Context& inner, Term present) {
    const Value part = filters ? condition(body, inner) : value(body, inner, expected);
    if (part.isTemporal()) mistyped(body, part, "a value of one state or step");
    result.absorb(part, present);
    const Datum& item = result.items.emplace_back(filters ? inner.bindings->value : part);
    result.weights.push_back(filters ? present && part.term : present);
    element = element ? commonType(element, item.type) : item.type;
    if (!element) fail(body.place, "these values are not all of one type");
    return isPlain(part);
  });
  for (Datum& item : result.items) item = widened(std::move(item), element, terms_);
  result.type = setOf(element);
  if (filters && over.collection && over.isUnordered() && result.items.size() == over.collection->items.size())
    result.storedAs = over.collection->storedAs;
  return result;
}

}  // namespace fsmcheck::model
