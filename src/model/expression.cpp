// The kinds of expression, with constants, arithmetic, comparisons and `if`.
#include <algorithm>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

using syntax::ExprKind;

Value Elaborator::constant(const Expr& expr, const Context& context, const TypePtr& type) {
  const Override use(use_, Use::Constant);
  Value result = value(expr, context, {Symbol::kData | Symbol::kMember, type});
  refuseHazards(result.hazards);
  return result;
}

void Elaborator::refuseHazards(std::vector<Hazard>& hazards) const {
  if (!hazards.empty() && reached_) {
    Hazard& hazard = hazards.front();
    if (const size_t gap = hazard.message.find("{}"); !hazard.value.isNull() && gap != std::string::npos)
      hazard.message.replace(gap, 2, hazard.value.value().toString());
    fail(hazard.place, hazard.message);
  }
  hazards.clear();
}

int64_t Elaborator::constantInteger(const Expr& expr, const Context& context) {
  constexpr int64_t kLargest = int64_t{1} << 61;
  const Value result = constant(expr, context);
  if (!result.is(Type::Kind::Int)) mistyped(expr, result, "an integer");
  const Number& number = result.term.value();
  if (number > kLargest || number < -kLargest) fail(expr.place, "this number is too large to count with");
  return number.small();
}

int64_t Elaborator::constantIndex(const Expr& expr, const Symbol& group, const Context& context) {
  if (group.indices == kNone) return constantInteger(expr, context);
  const Override use(use_, Use::Constant);
  Value index = ordinal(expr, symbols_.indicesOf(group), context);
  refuseHazards(index.hazards);
  return index.term.value().small();
}

void Elaborator::spend(uint64_t amount, Place place) {
  if (spent_ += amount; spent_ <= kMaxExpansion) return;
  throw LimitError(place, fmt::format("the spec expands to more than {} parts", kMaxExpansion),
                   "make its families, loops, quantifiers or arrays smaller");
}

Override<int> Elaborator::deeper(const Expr& expr, const Context& context) {
  if (context.isExpansion) spend(1, expr.place);
  if (depth_ >= kMaxExpandedNesting) {
    throw LimitError(expr.place, fmt::format("with each 'def' expanded, this is nested more than {} levels deep",
                                             kMaxExpandedNesting));
  }
  return {depth_, depth_ + 1};
}

void Elaborator::requireUse(Use least, const Expr& expr, std::string_view what) const {
  if (use_ >= least) return;
  if (use_ == Use::Constant) fail(expr.place, fmt::format("expected a constant, found {}", what));
  fail(expr.place, fmt::format("a guard or an action cannot use {}", what),
       "they read variables, arguments and machines' states");
}

std::string Elaborator::kindOf(const Value& value) {
  return value.isTemporal() ? "a temporal formula" : describe(*value.type);
}

void Elaborator::mistyped(const Expr& expr, const Value& value, std::string_view wanted, std::string hint) const {
  if (value.isTemporal() && hint.empty()) hint = "join formulas with 'iff', and write x' for the next value of x";
  if (value.is(Type::Kind::Symmetric) && hint.empty()) {
    hint = fmt::format(
        "that would tell the values of {0} apart; compare them with '==' or '!=', or declare {0} as a range",
        value.type->name);
  }
  if (value.is(Type::Kind::Array) && hint.empty()) hint = fmt::format("pick an element: '{}[i]'", syntax::print(expr));
  fail(expr.place, fmt::format("expected {}, found {}", wanted, kindOf(value)), std::move(hint));
}

Value Elaborator::value(const Expr& expr, const Context& context, const Expected& expected) {
  const auto level = deeper(expr, context);
  return dispatch(expr, context, expected);
}

Value Elaborator::dispatch(const Expr& expr, const Context& context, const Expected& expected) {
  switch (expr.kind) {
    case ExprKind::Number: return literal(expr);
    case ExprKind::True:
    case ExprKind::False: return Value::of(terms_.boolean(expr.kind == ExprKind::True));
    case ExprKind::Name:
    case ExprKind::StateName:
    case ExprKind::EventName:
    case ExprKind::OutputName:
    case ExprKind::Member:
    case ExprKind::Index: return named(expr, context, expected);
    case ExprKind::Call: return call(expr, context, expected);
    case ExprKind::Terminal: return terminal(expr, context);
    case ExprKind::Deadlock:
      requireUse(Use::Formula, expr, "'deadlock'");
      return Value::of(!enabled(terms_.boolean(true)) && !stoppingAllowed(model_));
    case ExprKind::Enabled: return enabledness(*expr.operands[0], expr, context);
    case ExprKind::Entered: return entered(*expr.operands[0], expr, context);
    case ExprKind::Primed: return primed(value(*expr.operands[0], context, expected), expr);
    case ExprKind::Else: fail(expr.place, "'else' must be a whole guard");
    case ExprKind::Sent: return sent(*expr.operands[0], expr, context);
    case ExprKind::List:
    case ExprKind::Set: return collection(expr, context, expected);
    case ExprKind::Filter:
    case ExprKind::Map: return comprehension(expr, context, expected);
    case ExprKind::Span:
      fail(expr.place, "a range is not a value", fmt::format("for a set, write '{{{}}}'", syntax::print(expr)));
    case ExprKind::Field:
      fail(expr.place, "only the fields of a record or a message are given by name", "write '==' to compare");
    case ExprKind::Unknown: return Value::of(freeChoice(expr, context));
    case ExprKind::LeadsTo: return leadsTo(expr, context);
    case ExprKind::Always:
    case ExprKind::Eventually:
    case ExprKind::Next:
    case ExprKind::Previously:
    case ExprKind::Once:
    case ExprKind::Possibly:
    case ExprKind::Initially:
    case ExprKind::Until:
    case ExprKind::Since: return temporal(expr.kind, expr.operands, expr, context);
    case ExprKind::Not:
    case ExprKind::And:
    case ExprKind::Or:
    case ExprKind::Implies:
    case ExprKind::Iff: return junction(expr, context);
    case ExprKind::All:
    case ExprKind::Some: return quantified(expr, context);
    case ExprKind::Equal:
    case ExprKind::NotEqual:
    case ExprKind::Less:
    case ExprKind::LessEqual:
    case ExprKind::Greater:
    case ExprKind::GreaterEqual:
    case ExprKind::In:
      if (const syntax::ExprPtr prefixed = asPrefixed(expr, context)) return value(*prefixed, context, expected);
      return expr.kind == ExprKind::In ? membership(expr, context) : comparison(expr, context);
    case ExprKind::Negate:
    case ExprKind::Add:
    case ExprKind::Subtract:
    case ExprKind::Multiply:
    case ExprKind::Divide:
    case ExprKind::FloorDivide:
    case ExprKind::Modulo:
    case ExprKind::BitAnd:
    case ExprKind::BitOr:
    case ExprKind::BitXor:
    case ExprKind::ShiftLeft:
    case ExprKind::ShiftRight: return arithmetic(expr, context, expected);
    case ExprKind::If: return conditional(expr, context, expected);
    case ExprKind::Count:
    case ExprKind::Sum: return total(expr, context);
    case ExprKind::Max:
    case ExprKind::Min: return extreme(expr, context);
  }
  return {};
}

Value Elaborator::condition(const Expr& expr, const Context& context, bool reached) {
  const Override reach(reached_, reached_ && reached);
  Value result = value(expr, context, {});
  if (result.isCondition()) return result;
  if (result.is(Type::Kind::Optional) && result.type->element && result.type->element->is(Type::Kind::Bool))
    return unwrapped(std::move(result), expr);
  std::string hint;
  if (expr.kind == ExprKind::Number && symbols_.has(expr.text, Symbol::kEveryKind)) {
    hint = fmt::format("a name that is a number needs quotes here: \"{}\"", expr.text);
  } else if (expr.kind == ExprKind::Name && result.is(Type::Kind::Enum) && symbols_.has(expr.text, Symbol::kState)) {
    hint = fmt::format("write 'state {}'", syntax::print(expr));
  } else if (expr.kind == ExprKind::Count || expr.kind == ExprKind::Sum || expr.kind == ExprKind::Max ||
             expr.kind == ExprKind::Min) {
    hint = "to compare it, put it in parentheses";
  } else if (result.is(Type::Kind::Optional)) {
    hint = fmt::format("write '{} != none'", syntax::print(expr));
  }
  mistyped(expr, result, "a condition", std::move(hint));
}

Value Elaborator::unwrapped(Value value, const Expr& expr) {
  if (!value.is(Type::Kind::Optional)) return value;
  if (!value.type->element) fail(expr.place, "'none' has no value to use", "compare with it, or assign it");
  value.addHazard({!value.term, expr.place, fmt::format("'{}' is none", syntax::print(expr))});
  value.become(value.items.empty() ? placeholder(value.type->element, terms_) : Datum(std::move(value.items[0])));
  return value;
}

Value Elaborator::asNumber(Value value, const Expr& expr) {
  value = unwrapped(std::move(value), expr);
  if (!value.isNumber()) mistyped(expr, value, "a number");
  return value;
}

Value Elaborator::number(const Expr& expr, const Context& context) {
  return asNumber(value(expr, context, {Symbol::kData}), expr);
}

Value Elaborator::integer(const Expr& expr, const Context& context) {
  return ordinal(expr, typeOf(Sort::Int), context);
}

Value Elaborator::ordinal(const Expr& expr, const TypePtr& indices, const Context& context) {
  Value result = unwrapped(value(expr, context, {Symbol::kData, indices}), expr);
  if (result.type->kind == indices->kind && result.type->name == indices->name) return result;
  std::string hint = expr.kind == ExprKind::Divide ? "'/' gives a real; 'div' rounds down" : "";
  if (indices->is(Type::Kind::Symmetric))
    hint = fmt::format("no number names a value of {0}; range over them with 'all i in {0}:' or 'some i in {0}:'",
                       indices->name);
  mistyped(expr, result, describe(*indices), std::move(hint));
}

Value Elaborator::literal(const Expr& expr) {
  constexpr size_t kMostDigits = 10'000;
  const int base = expr.text.starts_with("0x") ? 16 : expr.text.starts_with("0b") ? 2 : 10;
  std::optional<Number> number = base == 10 ? Number::parse(expr.text) : std::nullopt;
  if (base != 10 && expr.text.size() <= kMostDigits) {
    number = 0;
    for (const char digit : expr.text.substr(2))
      number = *number * base + (digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
  }
  if (!number) fail(expr.place, "this number cannot be read", "a number has at most 10,000 digits");
  const bool real = !number->isInteger() || expr.text.find('.') != std::string::npos;
  return Value::of(terms_.constant(real ? Sort::Real : Sort::Int, *number));
}

Value Elaborator::arithmetic(const Expr& expr, const Context& context, const Expected& expected) {
  const bool whole = expr.kind == ExprKind::FloorDivide || expr.kind == ExprKind::Modulo;
  const Expr& first = *expr.operands[0];
  Value result =
      whole ? integer(first, context) : unwrapped(value(first, context, {Symbol::kData, expected.type}), first);
  if (expr.kind != ExprKind::Negate && (result.is(Type::Kind::Set) || result.is(Type::Kind::List)))
    return collectionOperation(expr, std::move(result), context);
  if (expr.kind >= ExprKind::BitAnd) return bitwise(expr, std::move(result), context);
  result = asNumber(std::move(result), first);
  const Term a = result.term;
  if (expr.kind == ExprKind::Negate) {
    result.become({typeOf(result.type->sort()), -a});
    return result;
  }
  const Value right = whole ? integer(*expr.operands[1], context) : number(*expr.operands[1], context);
  const Term b = right.term;
  result.absorb(right);
  result.type = typeOf(expr.kind == ExprKind::Divide ? Sort::Real : std::max(result.type->sort(), right.type->sort()));
  if (whole || expr.kind == ExprKind::Divide) result.addHazard({equal(b, 0), expr.place, "division by zero"});
  switch (expr.kind) {
    case ExprKind::Add: result.term = a + b; break;
    case ExprKind::Subtract: result.term = a - b; break;
    case ExprKind::Multiply: result.term = a * b; break;
    case ExprKind::Divide: result.term = a / b; break;
    case ExprKind::FloorDivide: result.term = floorDivide(a, b); break;
    default: result.term = modulo(a, b);
  }
  return result;
}

/// In `red == light`, `red` is a colour even if a state has that name too.
std::pair<Value, Value> Elaborator::sides(const Expr& first, const Expr& second, const Context& context) {
  const bool secondLeads = first.kind == ExprKind::Name ? symbols_.isMember(first.text) || first.text == "none"
                                                        : first.kind == ExprKind::Set || first.kind == ExprKind::List;
  Value lead = value(secondLeads ? second : first, context, {Symbol::kData});
  Value other = value(secondLeads ? first : second, context, {Symbol::kData, lead.type});
  if (secondLeads) std::swap(lead, other);
  return {std::move(lead), std::move(other)};
}

bool Elaborator::unify(Value& a, Value& b) {
  const TypePtr common = commonType(a.type, b.type);
  if (!common || ((a.isTemporal() || b.isTemporal()) && !common->isScalar())) return false;
  for (Value* each : {&a, &b}) each->become(widened(std::move(static_cast<Datum&>(*each)), common, terms_));
  return true;
}

Value Elaborator::comparison(const Expr& expr, const Context& context) {
  const Expr& first = *expr.operands[0];
  auto [left, right] = sides(first, *expr.operands[1], context);
  const bool ordered = expr.kind != ExprKind::Equal && expr.kind != ExprKind::NotEqual;
  if (ordered) {
    left = unwrapped(std::move(left), first);
    right = unwrapped(std::move(right), *expr.operands[1]);
  }
  if (left.isTemporal() || (ordered && !left.isNumber() && !left.is(Type::Kind::Enum) && !left.is(Type::Kind::Set)))
    mistyped(first, left, ordered ? "a number" : "a value");
  if (right.isTemporal() || !unify(left, right)) {
    const Type* symmetric = symmetricPartOf(*(left.isNumber() ? right : left).type);
    fail(expr.place, fmt::format("cannot compare {} with {}", kindOf(left), kindOf(right)),
         symmetric && (left.isNumber() || right.isNumber())
             ? fmt::format("no number names a value of {}", symmetric->name)
             : "");
  }
  Value result;
  result.absorb(left);
  result.absorb(right);
  if (!left.type->isScalar()) spend(left.items.size() + right.items.size(), expr.place);
  const auto atMost = [&](const Value& a, const Value& b) {
    return a.is(Type::Kind::Set) ? isSubset(a, b, terms_) : lessEqual(a.term, b.term);
  };
  const auto below = [&](const Value& a, const Value& b) {
    return a.is(Type::Kind::Set) ? atMost(a, b) && !atMost(b, a) : less(a.term, b.term);
  };
  switch (expr.kind) {
    case ExprKind::Equal: result.term = equal(left, right, terms_); break;
    case ExprKind::NotEqual: result.term = !equal(left, right, terms_); break;
    case ExprKind::Less: result.term = below(left, right); break;
    case ExprKind::LessEqual: result.term = atMost(left, right); break;
    case ExprKind::Greater: result.term = below(right, left); break;
    default: result.term = atMost(right, left);
  }
  return result;
}

Value Elaborator::conditional(const Expr& expr, const Context& context, const Expected& expected) {
  Value test = condition(*expr.operands[0], context);
  const bool decided = !test.isTemporal() && !test.isAboutStep && test.term.isConstant();
  const auto branch = [&](size_t i) {
    const Override reach(reached_, reached_ && !(decided && test.term.isTrue() != (i == 1)));
    return value(*expr.operands[i], context, expected);
  };
  Value then = branch(1);
  Value otherwise = branch(2);
  if (!unify(then, otherwise))
    fail(expr.place, fmt::format("one branch is {} and the other {}", kindOf(then), kindOf(otherwise)));
  if (decided && test.hazards.empty()) return std::move(test.term.isTrue() ? then : otherwise);
  const auto isFormula = [](const Value& part) { return part.isTemporal() || part.isAboutStep; };
  if (then.isCondition() && (isFormula(test) || isFormula(then) || isFormula(otherwise))) {
    return branches(std::move(test), std::move(then), std::move(otherwise), expr.place);
  }
  if (test.isTemporal()) mistyped(*expr.operands[0], test, "a condition on one state or step");
  Value result{ite(test.term, then, otherwise, terms_)};
  result.absorb(test);
  result.absorb(then, test.term);
  result.absorb(otherwise, !test.term);
  return result;
}

std::optional<Value> Elaborator::builtin(const Expr& call, const Context& context, const Expected& expected) {
  const std::string& name = call.operands[0]->text;
  const auto arguments = std::span(call.operands).subspan(1);
  const bool isExtreme = name == "min" || name == "max";
  const bool isOfList = name == "first" || name == "last" || name == "rest";
  if (!isExtreme && !isOfList && name != "abs" && name != "size" && name != "pow") return std::nullopt;
  if (isExtreme ? arguments.size() < 2 : arguments.size() != (name == "pow" ? 2 : 1)) {
    fail(call.place,
         fmt::format("'{}' takes {}", name,
                     isExtreme       ? "two arguments or more"
                     : name == "pow" ? "two arguments"
                                     : "one argument"),
         isExtreme ? fmt::format("for a set or a list, write '{} x in s: x'", name) : "");
  }
  if (isOfList) return endOfList(call, context, expected);
  if (name == "size") return size(*arguments[0], context);
  if (name == "pow") return power(call, context);
  Value result = number(*arguments[0], context);
  result.type = typeOf(result.type->sort());
  if (name == "abs") result.term = ite(lessEqual(terms_.integer(0), result.term), result.term, -result.term);
  for (const syntax::ExprPtr& argument : arguments.subspan(1)) {
    const Value next = number(*argument, context);
    result.absorb(next);
    result.become({commonType(result.type, next.type), extremeOf(result.term, next.term, name == "max")});
  }
  return result;
}

}  // namespace fsmcheck::model
