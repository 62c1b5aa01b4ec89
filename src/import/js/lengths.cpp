#include "import/js/lengths.hpp"

#include <algorithm>

#include "import/js/cell.hpp"
#include "import/js/operators.hpp"

namespace fsmcheck::js {
namespace {

Bounds exactly(const ExprPtr& length) { return {length, length}; }

Bounds fixedLength(size_t length, Measure measure) {
  return exactly(measure == Measure::Count ? numeral(static_cast<double>(length)) : truthValue(length > 0));
}

bool isZero(const ExprPtr& count) { return count->kind == ExprKind::Number && count->text == "0"; }

ExprPtr plus(const ExprPtr& a, const ExprPtr& b) { return isZero(a) ? b : isZero(b) ? a : binary(ExprKind::Add, a, b); }

/// Applies a function that grows with both of its arguments.
Bounds combined(const Bounds& a, const Bounds& b, const std::function<ExprPtr(const ExprPtr&, const ExprPtr&)>& join) {
  if (a.least == a.most && b.least == b.most) return exactly(join(a.least, b.least));
  return {join(a.least, b.least), a.most && b.most ? join(a.most, b.most) : nullptr};
}

ValuePtr arrayWith(std::function<Bounds(Measure)> length, Node node) {
  Value made = *opaque(node, kArray);
  made.length = std::move(length);
  return share(std::move(made));
}

/// All but `dropped` of the items, and no more than `kept`.
ValuePtr trimmedArray(const ValuePtr& source, double dropped, std::optional<double> kept, Node node) {
  const auto length = [=](Measure measure) -> Bounds {
    if (dropped == 0 && (!kept || (measure == Measure::Presence && *kept > 0))) return lengthOf(source, measure);
    const auto trim = [&](ExprPtr count) {
      if (count && dropped > 0)
        count = callOf("max", {binary(ExprKind::Subtract, count, numeral(dropped)), numeral(0)});
      if (kept) count = count ? callOf("min", {count, numeral(*kept)}) : numeral(*kept);
      if (measure == Measure::Count) return count;
      return count ? binary(ExprKind::Greater, count, numeral(0)) : truthValue(true);
    };
    const Bounds whole = lengthOf(source, Measure::Count);
    return whole.least == whole.most ? exactly(trim(whole.least)) : Bounds{trim(whole.least), trim(whole.most)};
  };
  return arrayWith(length, node);
}

ValuePtr someItemsOf(const ValuePtr& source, Node node) {
  return arrayWith(
      [source](Measure measure) {
        return Bounds{fixedLength(0, measure).least, lengthOf(source, measure).most};
      },
      node);
}

ValuePtr slicedArray(const ValuePtr& source, const Values& arguments, Node node) {
  const auto isPlain = [](const ValuePtr& end) { return end->constant && end->isWhole(); };
  if (!std::all_of(arguments.begin(), arguments.end(), isPlain)) return someItemsOf(source, node);
  const double from = argument(arguments, 0)->constant.value_or(0);
  const std::optional<double> to = argument(arguments, 1)->constant;
  if (from < 0) return to ? someItemsOf(source, node) : trimmedArray(source, 0, -from, node);
  if (to && *to >= 0) return trimmedArray(source, from, std::max(*to - from, 0.0), node);
  return trimmedArray(source, from - to.value_or(0), std::nullopt, node);
}

bool readsLength(const Value& value) {
  if (value.is(Kind::Choice)) return readsLength(*value.items[0]) || readsLength(*value.items[1]);
  return value.is(Kind::Cell) && value.cell->isLength();
}

}  // namespace

Bounds lengthOf(const ValuePtr& value, Measure measure) {
  if (value->is(Kind::Array) || value->isNullish()) return fixedLength(value->items.size(), measure);
  if (value->length) return value->length(measure);
  if (value->is(Kind::Choice)) {
    const Bounds then = lengthOf(value->items[0], measure);
    return combined(then, lengthOf(value->items[1], measure),
                    [&](const ExprPtr& a, const ExprPtr& b) { return conditional(value->expr, a, b); });
  }
  if (value->is(Kind::Cell) && value->cell->hasLength()) {
    const ValuePtr length = value->cell->child("length", value->node.place()).reference(value->snapshot, value->node);
    return exactly(measure == Measure::Count ? toNumber(length, value->node)->expr : truthOf(length));
  }
  return {fixedLength(0, measure).least, measure == Measure::Count ? nullptr : truthValue(true)};
}

Block storeLength(const std::string& variable, const ValuePtr& value, Measure measure, Place place) {
  const auto [least, most] = lengthOf(value, measure);
  const auto set = [&](const ExprPtr& length) { return Block{assignment(variable, length, place)}; };
  if (least == most) return set(least);
  if (measure == Measure::Presence) return set(either(least, both(most, unknown(value->node))));
  Block between = set(unknown(value->node));
  appendIf(between, binary(ExprKind::Less, js::variable(variable, place), least), set(least), {}, place);
  if (most) appendIf(between, binary(ExprKind::Greater, js::variable(variable, place), most), set(most), {}, place);
  if (!most && least->kind == ExprKind::Number) return between;
  // Statements that read the old length must stay together, for those of an `assign` are put in a new order.
  Block block;
  appendIf(block, most ? binary(ExprKind::Less, least, most) : unknown(value->node), std::move(between), set(least),
           place);
  return block;
}

bool isArrayOrAbsent(const Value& value) { return (kindsOf(value) & ~(kNull | kUndefined)) == kArray; }

ValuePtr joinedArrays(Values parts, Node node) {
  const auto length = [parts = std::move(parts)](Measure measure) {
    Bounds all = fixedLength(0, measure);
    for (const ValuePtr& part : parts)
      all = combined(all, lengthOf(part, measure), measure == Measure::Count ? plus : either);
    return all;
  };
  return arrayWith(length, node);
}

ValuePtr derivedArray(const ValuePtr& source, std::string_view method, const Values& arguments, Node node) {
  if (!isArrayOrAbsent(*source)) return nullptr;
  if (method == "map" || method == "toSorted" || method == "toReversed") return joinedArrays({source}, node);
  if (method == "filter") return someItemsOf(source, node);
  if (method == "slice") return slicedArray(source, arguments, node);
  if (method != "concat") return nullptr;
  Values parts = {source};
  for (const ValuePtr& more : arguments) {
    const bool isItem = (kindsOf(*more) & (kArray | kAnything)) == 0;
    parts.push_back(isItem ? array({more}, node) : kindsOf(*more) == kArray ? more : opaque(node));
  }
  return joinedArrays(std::move(parts), node);
}

ValuePtr testOfEmptiness(std::string_view comparison, const ValuePtr& left, const ValuePtr& right, Node node) {
  if (!right->constant || !readsLength(*left)) return nullptr;
  const auto is = [&](std::string_view start, double limit) {
    return (start.size() == 1 ? comparison == start : comparison.starts_with(start)) && right->constant == limit;
  };
  const bool asksForItems = is(">", 0) || is(">=", 1) || is("!=", 0);
  if (!asksForItems && !is("<", 1) && !is("<=", 0) && !is("==", 0)) return nullptr;
  return distribute(left, [&](const ValuePtr& branch) {
    if (!readsLength(*branch)) return applyBinary(comparison, branch, right, node);
    return boolean(asksForItems ? truthOf(branch) : negation(truthOf(branch)), node);
  });
}

}  // namespace fsmcheck::js
