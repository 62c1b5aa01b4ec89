// Records, sets and lists: how they are written, and the operators and functions on them.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/plural.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

using syntax::ExprKind;

/// `[a, b]` or `{a, b, low..high}`
Value Elaborator::collection(const Expr& expr, const Context& context, const Expected& expected) {
  Value result;
  TypePtr element;
  const auto add = [&](const Value& item, Place place) {
    const TypePtr common = element ? commonType(element, item.type) : item.type;
    if (!common || item.isTemporal()) {
      fail(place, item.isTemporal()
                      ? "expected a value, found a temporal formula"
                      : fmt::format("this is {}, but an earlier one is {}", kindOf(item), describe(*element)));
    }
    element = common;
    result.absorb(item);
    result.items.push_back(item);
  };
  for (const syntax::ExprPtr& operand : expr.operands) {
    if (operand->kind != ExprKind::Span) {
      add(value(*operand, context, {expected.kinds, expected.type ? expected.type : element}), operand->place);
      continue;
    }
    const Span span = constantSpan({operand->operands[0], operand->operands[1]}, context);
    spend(span.count, operand->place);
    for (uint64_t i = 0; i < span.count; ++i)
      add(Value::of(terms_.integer(span.first + static_cast<int64_t>(i))), operand->place);
  }
  for (Datum& item : result.items) item = widened(std::move(item), element, terms_);
  if (expr.kind == ExprKind::Set) {
    result.type = setOf(element);
    result.weights.assign(result.items.size(), terms_.boolean(true));
  } else {
    result.type = listOf(element, result.items.size());
    result.term = terms_.integer(std::ssize(result.items));
  }
  return result;
}

Value Elaborator::collectionOperation(const Expr& expr, Value left, const Context& context) {
  const bool isSet = left.is(Type::Kind::Set);
  if (expr.kind != ExprKind::Add && (!isSet || (expr.kind != ExprKind::Subtract && expr.kind != ExprKind::BitAnd))) {
    fail(expr.place,
         fmt::format("'{}' is not for {}", syntax::operatorOf(expr.kind)->spelling, isSet ? "sets" : "lists"),
         isSet ? "write '+' for a union, '-' for a difference and '&' for an intersection"
               : "'+' joins lists, and 'rest' drops the first value");
  }
  const Expr& second = *expr.operands[1];
  Value right = unwrapped(value(second, context, {Symbol::kData, left.type}), second);
  if (right.type->kind != left.type->kind || !unify(left, right)) {
    const bool isItem = !left.type->element || commonType(left.type->element, right.type);
    mistyped(second, right, describe(*left.type),
             isItem ? fmt::format("write '{}{}{}'", isSet ? '{' : '[', syntax::print(second), isSet ? '}' : ']') : "");
  }
  const bool pairsAll = !isSet || (expr.kind != ExprKind::Add && !right.storedAs);
  spend(pairsAll ? left.items.size() * right.items.size() / 4 : left.items.size() + right.items.size(), expr.place);
  left.absorb(right);
  left.become(!isSet                       ? concatenation(left, right, terms_)
              : expr.kind == ExprKind::Add ? setUnion(left, right)
                                           : setFiltered(left, right, expr.kind == ExprKind::BitAnd, terms_));
  return left;
}

Value Elaborator::membership(const Expr& expr, const Context& context) {
  const Expr& subject = *expr.operands[0];
  const syntax::Range range = rangeOf(expr);
  Value result;
  if (range.high) {
    std::vector<Term> terms;
    for (const syntax::ExprPtr& operand : expr.operands) {
      const Value part = number(*operand, context);
      result.absorb(part);
      terms.push_back(part.term);
    }
    result.term = lessEqual(terms[1], terms[0]) && lessEqual(terms[0], terms[2]);
    return result;
  }
  if (const TypePtr type = typeNamed(*range.low, context); type && type->isScalar()) {
    const Value item =
        type->isNumber() && !type->isOrdinal() ? number(subject, context) : ordinal(subject, type, context);
    result.absorb(item);
    result.term = type->isNumber() ? within(item.term, type->range) : terms_.boolean(true);
    return result;
  }
  auto [item, whole] = sides(subject, *range.low, context);
  whole = unwrapped(std::move(whole), *range.low);
  if (!whole.is(Type::Kind::Set) && !whole.type->isSequence())
    mistyped(*range.low, whole, "a range, a set or a list", whole.isNumber() ? "a range is written 'low..high'" : "");
  const TypePtr element = whole.type->element;
  if (element && !element->is(Type::Kind::Optional)) item = unwrapped(std::move(item), subject);
  const TypePtr common = element ? commonType(element, item.type) : item.type;
  if (!common || item.isTemporal()) fail(expr.place, fmt::format("{} cannot be in {}", kindOf(item), kindOf(whole)));
  spend(whole.items.size(), expr.place);
  for (Datum& each : whole.items) each = widened(std::move(each), common, terms_);
  result.absorb(item);
  result.absorb(whole);
  result.term = contains(whole, widened(item, common, terms_), terms_);
  return result;
}

Value Elaborator::size(const Expr& argument, const Context& context) {
  Reference reference = throughAlias(argument, context, Symbol::kData | Symbol::kChannel | Symbol::kValue);
  if (reference.symbol().kind == Symbol::kChannel) {
    requireUse(Use::Action, argument, "a channel");
    spreadMembers(reference, argument.place);
    const Value size = combine(reference, argument, [&](const Symbol& each) {
      if (growing_) growing_->channels[each.index].isMeasured = true;
      return Value::of(channelSize(model_.channels[each.index]));
    });
    return reference.isPrimed ? primed(size, argument) : size;
  }
  Value result = unwrapped(valueOf(std::move(reference), argument, context), argument);
  if (!result.is(Type::Kind::Set) && !result.type->isSequence())
    mistyped(argument, result, "a set, a list or a channel");
  if (result.is(Type::Kind::Set) && !result.storedAs)
    spend(result.items.size() * result.items.size() / 64, argument.place);
  result.become(Datum::of(sizeOf(result, terms_)));
  return result;
}

/// `first`, `last` or `rest`
Value Elaborator::endOfList(const Expr& call, const Context& context, const Expected& expected) {
  const std::string& name = call.operands[0]->text;
  const Expr& argument = *call.operands[1];
  Value list = unwrapped(value(argument, context, {Symbol::kData, expected.type}), argument);
  if (!list.is(Type::Kind::List) || !list.type->element)
    mistyped(argument, list, "a list with values",
             list.is(Type::Kind::Set) ? "a set has no order; write 'x := any in s'" : "");
  list.addHazard({equal(list.term, 0), call.place, fmt::format("'{}' is empty", syntax::print(argument))});
  if (name == "rest") {
    list.become(restOf(list, terms_));
  } else {
    const Term position = name == "first" ? terms_.integer(0) : list.term - terms_.integer(1);
    list.become(list.items.empty() ? placeholder(list.type->element, terms_) : select(position, list.items, terms_));
  }
  return list;
}

/// An enum's or a symmetric type's value is always an index of its array.
Hazard Elaborator::indexHazard(const Type& sequence, Term size, Term index, const std::string& name, Place place) {
  if (sequence.is(Type::Kind::List)) {
    return {less(index, terms_.integer(0)) || lessEqual(size, index), place,
            fmt::format("index {{}} is outside the list '{}'", name), index};
  }
  const Interval& range = sequence.index->range;
  const Term outside = sequence.index->isNumber() ? !within(index, range) : terms_.boolean(false);
  if (outside.isFalse()) return {outside};
  return {outside, place, fmt::format("index {{}} is outside {} of '{}'", describe(range), name), index};
}

Value Elaborator::element(Value sequence, const Value& index, const Expr& expr) {
  const TypePtr type = sequence.type;
  sequence.absorb(index);
  sequence.addHazard(indexHazard(*type, sequence.term, index.term, syntax::print(*expr.operands[0]), expr.place));
  if (!index.term.isConstant()) spend(sequence.items.size(), expr.place);
  const Term position = type->index ? index.term - terms_.integer(*type->index->range.low) : index.term;
  sequence.become(sequence.items.empty() ? placeholder(type->element, terms_)
                                         : select(position, sequence.items, terms_));
  return sequence;
}

std::vector<const syntax::Expr*> Elaborator::argumentsFor(std::span<const Field> fields,
                                                          std::span<const syntax::ExprPtr> arguments,
                                                          const std::string& owner, Place place, bool mayOmit) {
  std::vector<std::string> names;
  for (const Field& field : fields) names.push_back(field.name);
  const auto isNamed = [](const syntax::ExprPtr& each) { return each->kind == ExprKind::Field; };
  if (arguments.size() != fields.size() && (!mayOmit || !std::all_of(arguments.begin(), arguments.end(), isNamed))) {
    fail(place, fmt::format("'{}' takes {}, not {}", owner, plural(fields.size(), "argument"), arguments.size()),
         fields.empty() ? ""
                        : fmt::format("write '{}({})'{}", owner, fmt::join(names, ", "),
                                      mayOmit ? ", with '_' for any value" : ""));
  }
  std::vector<const Expr*> given(fields.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Expr& argument = *arguments[i];
    const size_t field =
        isNamed(arguments[i]) ? std::find(names.begin(), names.end(), argument.text) - names.begin() : i;
    if (field == names.size())
      fail(argument.place, fmt::format("'{}' has no field '{}'", owner, argument.text), suggest(argument.text, names));
    if (given[field]) fail(argument.place, fmt::format("'{}' is given twice", names[field]));
    given[field] = isNamed(arguments[i]) ? argument.operands[0].get() : &argument;
  }
  for (const Expr*& each : given) {
    if (mayOmit && each && each->kind == ExprKind::Name && each->text == "_") each = nullptr;
  }
  return given;
}

Value Elaborator::construction(const TypePtr& record, std::span<const syntax::ExprPtr> arguments, Place place,
                               const Context& context) {
  const std::vector<const Expr*> given = argumentsFor(record->fields, arguments, record->name, place, false);
  Value result;
  std::vector<Term> scalars;
  for (size_t i = 0; i < given.size(); ++i) {
    const Field& field = record->fields[i];
    Value part = value(*given[i], context, Expected::of(field.type));
    result.isAboutStep = result.isAboutStep || part.isAboutStep;
    const Flat flat = stored(std::move(part), *field.type, field.name, given[i]->place);
    scalars.insert(scalars.end(), flat.scalars.begin(), flat.scalars.end());
    result.hazards.insert(result.hazards.end(), flat.hazards.begin(), flat.hazards.end());
  }
  result.become(rebuild(record, scalars, terms_));
  return result;
}

}  // namespace fsmcheck::model
