// Operators on bits, and powers. They become arithmetic, so that no engine needs to know them.
#include <algorithm>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;

constexpr int64_t kMostBits = 1024;

/// How many bits hold each of its values, if it has a greatest.
std::optional<int64_t> bitsOf(Term term) {
  if (!term.range().high) return std::nullopt;
  int64_t bits = 0;
  for (Number limit = 1; limit <= *term.range().high; limit = limit * 2) {
    if (++bits > kMostBits) return std::nullopt;
  }
  return bits;
}

/// `op` on each of the lowest bits.
Term bitByBit(ExprKind op, Term a, Term b, int64_t bits) {
  Terms& terms = a.store();
  std::vector<Term> addends{terms.integer(0)};
  Number weight = 1;
  for (int64_t i = 0; i < bits; ++i, weight = weight * 2) {
    const auto bitOf = [&](Term whole) {
      return equal(modulo(floorDivide(whole, terms.integer(weight)), terms.integer(2)), 1);
    };
    const Term x = bitOf(a);
    const Term y = bitOf(b);
    const Term isSet = op == ExprKind::BitAnd ? x && y : op == ExprKind::BitOr ? x || y : !equal(x, y);
    addends.push_back(ite(isSet, terms.integer(weight), terms.integer(0)));
  }
  return terms.sum(addends);
}

Term raised(Term base, const Number& exponent) {
  if (exponent <= 0) return base.store().integer(1);
  const Term half = raised(base, floorDivide(exponent, 2));
  return modulo(exponent, 2) == 0 ? half * half : half * half * base;
}

}  // namespace

/// What is declared so that it may be negative is refused. A result such as `x - 1` faults if it turns out so.
Value Elaborator::unsignedOperand(Value value, const Expr& operand, const Expr& whole) {
  const std::string_view sign = syntax::operatorOf(whole.kind)->spelling;
  if (!value.is(Type::Kind::Int)) {
    const char* meant = whole.kind == ExprKind::BitAnd  ? "write 'and'"
                        : whole.kind == ExprKind::BitOr ? "write 'or'"
                                                        : "write '!='";
    mistyped(operand, value, fmt::format("an integer beside '{}'", sign), value.isCondition() ? meant : "");
  }
  const Term negative = less(value.term, terms_.integer(0));
  const std::optional<Number>& declared = value.type->range.low;
  if ((declared && *declared < 0) || (negative.isTrue() && reached_) ||
      (!value.term.range().low && value.term.op() == Op::Leaf)) {
    fail(operand.place,
         fmt::format("'{}' {} negative, and '{}' takes only numbers that cannot be", syntax::print(operand),
                     negative.isTrue() ? "is" : "can be", sign),
         "give it a range that starts at 0 or above");
  }
  value.addHazard(
      {negative, operand.place, fmt::format("{{}} is negative, which '{}' does not take", sign), value.term});
  return value;
}

Value Elaborator::bitwise(const Expr& expr, Value left, const Context& context) {
  const Expr& second = *expr.operands[1];
  Value result = unsignedOperand(std::move(left), *expr.operands[0], expr);
  const Value right = unsignedOperand(unwrapped(value(second, context, {Symbol::kData}), second), second, expr);
  result.absorb(right);
  const Term a = result.term;
  const Term b = right.term;
  if (expr.kind == ExprKind::ShiftLeft || expr.kind == ExprKind::ShiftRight) {
    result.become(Datum::of(scaledByPower(a, terms_.integer(2), b, expr.kind == ExprKind::ShiftRight, second.place)));
    return result;
  }
  const std::optional<int64_t> ofA = bitsOf(a);
  const std::optional<int64_t> ofB = bitsOf(b);
  if (!ofA && !ofB) {
    fail(expr.place,
         fmt::format("one side of '{}' must fit in {} bits", syntax::operatorOf(expr.kind)->spelling, kMostBits),
         "give it a range");
  }
  const int64_t fewer = std::min(ofA.value_or(kMostBits), ofB.value_or(kMostBits));
  spend(fewer, expr.place);
  if (expr.kind != ExprKind::BitAnd && ofA && ofB) {
    result.become(Datum::of(bitByBit(expr.kind, a, b, std::max(*ofA, *ofB))));
    return result;
  }
  const Term limit = raised(terms_.integer(2), fewer);
  const Term both = b == limit - terms_.integer(1) ? modulo(a, limit) : bitByBit(ExprKind::BitAnd, a, b, fewer);
  result.become(Datum::of(
      expr.kind == ExprKind::BitAnd ? both : a + b - both * terms_.integer(expr.kind == ExprKind::BitOr ? 1 : 2)));
  return result;
}

Value Elaborator::power(const Expr& call, const Context& context) {
  Value result = number(*call.operands[1], context);
  const Value exponent = integer(*call.operands[2], context);
  result.absorb(exponent);
  result.addHazard(
      {less(exponent.term, terms_.integer(0)), call.operands[2]->place, "the exponent {} is negative", exponent.term});
  result.become({typeOf(result.type->sort()),
                 scaledByPower(terms_.integer(1), result.term, exponent.term, false, call.operands[2]->place)});
  return result;
}

Term Elaborator::scaledByPower(Term factor, Term base, Term exponent, bool divides, Place place) {
  const auto scaled = [&](const Number& times) {
    return divides ? floorDivide(factor, raised(base, times)) : factor * raised(base, times);
  };
  const std::optional<Number>& most = exponent.range().high;
  if (!most || *most > kMostBits) {
    fail(place, fmt::format("an exponent or a shift can be at most {}", kMostBits),
         exponent.isConstant() ? "" : "give it a range");
  }
  if (exponent.isConstant() || *most < 0) return scaled(*most);
  std::vector<Term> options;
  for (Number times = 0; times <= *most; times = times + 1) options.push_back(scaled(times));
  spend(options.size(), place);
  return select(exponent, options);
}

}  // namespace fsmcheck::model
