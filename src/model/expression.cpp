// The kinds of expression, with constants, arithmetic, comparisons and `if`.
#include <algorithm>

#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/operators.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

using syntax::ExprKind;

Value Elaborator::constant(const Expr& expr, const Context& context, const Labels& labels) {
  const Override use(use_, Use::Constant);
  Value result = value(expr, context, {Symbol::kData | Symbol::kMember, labels});
  if (!result.hazards.empty()) {
    const Hazard& hazard = result.hazards.front();
    if (reached_) fail(hazard.place, hazard.message);
    result.hazards.clear();
  }
  return result;
}

int64_t Elaborator::constantInteger(const Expr& expr, const Context& context) {
  constexpr int64_t kLargest = int64_t{1} << 61;
  const Value result = constant(expr, context);
  if (result.sort != Sort::Int || result.labels) mistyped(expr, result, "an integer");
  const Number& number = result.term.value();
  if (number > kLargest || number < -kLargest) fail(expr.place, "this number is too large to count with");
  return number.small();
}

Elaborator::Span Elaborator::constantSpan(const Expr& low, const Expr& high, const Context& context) {
  const int64_t first = constantInteger(low, context);
  return {first, static_cast<uint64_t>(std::max<int64_t>(constantInteger(high, context) - first + 1, 0))};
}

void Elaborator::repeat(const std::string& variable, Span span, Place place, const Context& context,
                        absl::FunctionRef<void(const Context&)> turn) {
  spend(span.count, place);
  Binding binding{variable, context.bindings};
  Context inner = context.with(binding);
  inner.isExpansion = true;
  for (uint64_t i = 0; i < span.count; ++i) {
    binding.term = terms_.integer(span.first + static_cast<int64_t>(i));
    turn(inner);
  }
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

std::string Elaborator::typeOf(const Value& value) const {
  for (const Symbols::Enumeration& each : symbols_.enumerations) {
    if (each.labels == value.labels) return fmt::format("a member of {}", each.name);
  }
  if (value.sort != Sort::Bool) return value.sort == Sort::Int ? "an integer" : "a real";
  return value.isTemporal() ? "a temporal formula" : "a condition";
}

void Elaborator::mistyped(const Expr& expr, const Value& value, std::string_view wanted, std::string hint) const {
  if (value.isTemporal() && hint.empty()) hint = "join formulas with 'iff', and write x' for the next value of x";
  fail(expr.place, fmt::format("expected {}, found {}", wanted, typeOf(value)), std::move(hint));
}

Value Elaborator::value(const Expr& expr, const Context& context, const Expected& expected) {
  const auto level = deeper(expr, context);
  return dispatch(expr, context, expected);
}

Value Elaborator::dispatch(const Expr& expr, const Context& context, const Expected& expected) {
  switch (expr.kind) {
    case ExprKind::Number: {
      const std::optional<Number> number = Number::parse(expr.text);
      if (!number) fail(expr.place, "this number cannot be read", "a number has at most 10,000 digits");
      const bool real = !number->isInteger() || expr.text.find('.') != std::string::npos;
      return Value::of(terms_.constant(real ? Sort::Real : Sort::Int, *number));
    }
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
    case ExprKind::List: fail(expr.place, "a list can only be the initial value of an array");
    case ExprKind::Unknown: return freeChoice(expr, context);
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
    case ExprKind::Iff:
    case ExprKind::All:
    case ExprKind::Some: return junction(expr, context);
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
    case ExprKind::Modulo: return arithmetic(expr, context);
    case ExprKind::If: return conditional(expr, context, expected);
    case ExprKind::Count:
    case ExprKind::Sum: return total(expr, context);
  }
  return {};
}

Value Elaborator::condition(const Expr& expr, const Context& context, bool reached) {
  const Override reach(reached_, reached_ && reached);
  Value result = value(expr, context, {});
  if (result.sort == Sort::Bool) return result;
  std::string hint;
  if (expr.kind == ExprKind::Number && symbols_.has(expr.text, Symbol::kEveryKind)) {
    hint = fmt::format("a name that is a number needs quotes here: \"{}\"", expr.text);
  } else if (expr.kind == ExprKind::Name && result.labels && symbols_.has(expr.text, Symbol::kState)) {
    hint = fmt::format("write 'state {}'", syntax::print(expr));
  } else if (expr.kind == ExprKind::Count || expr.kind == ExprKind::Sum) {
    hint = "to compare it, put it in parentheses";
  }
  mistyped(expr, result, "a condition", std::move(hint));
}

Value Elaborator::number(const Expr& expr, const Context& context) {
  Value result = value(expr, context, {Symbol::kData});
  if (!result.isNumber()) mistyped(expr, result, "a number");
  return result;
}

Value Elaborator::integer(const Expr& expr, const Context& context) {
  Value result = value(expr, context, {Symbol::kData});
  if (result.sort == Sort::Int && !result.labels) return result;
  mistyped(expr, result, "an integer", expr.kind == ExprKind::Divide ? "'/' gives a real; 'div' rounds down" : "");
}

Value Elaborator::arithmetic(const Expr& expr, const Context& context) {
  const bool whole = expr.kind == ExprKind::FloorDivide || expr.kind == ExprKind::Modulo;
  const auto operand = [&](size_t i) {
    return whole ? integer(*expr.operands[i], context) : number(*expr.operands[i], context);
  };
  Value result = operand(0);
  const Term a = result.term;
  if (expr.kind == ExprKind::Negate) {
    result.term = -a;
    return result;
  }
  const Value right = operand(1);
  const Term b = right.term;
  result.absorb(right);
  result.sort = expr.kind == ExprKind::Divide ? Sort::Real : std::max(result.sort, right.sort);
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

Value Elaborator::comparison(const Expr& expr, const Context& context) {
  const Expr& first = *expr.operands[0];
  const Expr& second = *expr.operands[1];
  // One side tells what the other is: in `red == light`, `red` is a colour even if a state has that name too.
  const bool secondLeads = first.kind == ExprKind::Name && symbols_.isMember(first.text);
  const Value lead = value(secondLeads ? second : first, context, {Symbol::kData});
  const Value other = value(secondLeads ? first : second, context, {Symbol::kData, lead.labels});
  const Value& left = secondLeads ? other : lead;
  const Value& right = secondLeads ? lead : other;

  const bool ordered = expr.kind != ExprKind::Equal && expr.kind != ExprKind::NotEqual;
  if (left.isTemporal() || (ordered && left.sort == Sort::Bool))
    mistyped(first, left, ordered ? "a number" : "a value");
  if (right.isTemporal() || left.labels != right.labels || (left.sort == Sort::Bool) != (right.sort == Sort::Bool)) {
    fail(expr.place, fmt::format("cannot compare {} with {}", typeOf(left), typeOf(right)));
  }
  Value result;
  result.absorb(left);
  result.absorb(right);
  switch (expr.kind) {
    case ExprKind::Equal: result.term = equal(left.term, right.term); break;
    case ExprKind::NotEqual: result.term = !equal(left.term, right.term); break;
    case ExprKind::Less: result.term = less(left.term, right.term); break;
    case ExprKind::LessEqual: result.term = lessEqual(left.term, right.term); break;
    case ExprKind::Greater: result.term = less(right.term, left.term); break;
    default: result.term = lessEqual(right.term, left.term);
  }
  return result;
}

Value Elaborator::membership(const Expr& expr, const Context& context) {
  Value result;
  std::vector<Term> terms;
  for (const syntax::ExprPtr& operand : expr.operands) {
    const Value part = number(*operand, context);
    result.absorb(part);
    terms.push_back(part.term);
  }
  result.term = lessEqual(terms[1], terms[0]) && lessEqual(terms[0], terms[2]);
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
  if (then.labels != otherwise.labels || (then.sort == Sort::Bool) != (otherwise.sort == Sort::Bool)) {
    fail(expr.place, fmt::format("one branch is {} and the other {}", typeOf(then), typeOf(otherwise)));
  }
  const Sort sort = std::max(then.sort, otherwise.sort);
  if (decided && test.hazards.empty()) {
    Value& taken = test.term.isTrue() ? then : otherwise;
    taken.sort = sort;
    return std::move(taken);
  }
  const auto isFormula = [](const Value& part) { return part.isTemporal() || part.isAboutStep; };
  if (sort == Sort::Bool && (isFormula(test) || isFormula(then) || isFormula(otherwise))) {
    return branches(std::move(test), std::move(then), std::move(otherwise), expr.place);
  }
  if (test.isTemporal()) mistyped(*expr.operands[0], test, "a condition on one state or step");
  Value result{{ite(test.term, then.term, otherwise.term)}, sort, then.labels};
  result.absorb(test);
  result.absorb(then, test.term);
  result.absorb(otherwise, !test.term);
  return result;
}

/// Over an empty range it visits one case that does not count, so that the body's errors and type are still known.
void Elaborator::forEachCase(const Expr& quantifier, const Context& context,
                             absl::FunctionRef<void(const Context&, bool)> visit) {
  const Span span = constantSpan(*quantifier.operands[0], *quantifier.operands[1], context);
  const Override reach(reached_, reached_ && span.count > 0);
  repeat(quantifier.text, {span.first, std::max<uint64_t>(span.count, 1)}, quantifier.place, context,
         [&](const Context& inner) { visit(inner, span.count > 0); });
}

Value Elaborator::total(const Expr& expr, const Context& context) {
  const Expr& body = *expr.operands[2];
  Value result{{}, Sort::Int};
  std::vector<Term> addends{terms_.integer(0)};
  forEachCase(expr, context, [&](const Context& inner, bool counts) {
    const Value part = expr.kind == ExprKind::Sum ? number(body, inner) : condition(body, inner);
    if (part.isTemporal()) mistyped(body, part, "a condition on one state or step");
    result.sort = std::max(result.sort, part.sort);
    if (!counts) return;
    result.absorb(part);
    addends.push_back(expr.kind == ExprKind::Sum ? part.term : ite(part.term, terms_.integer(1), terms_.integer(0)));
  });
  result.term = terms_.sum(addends);
  return result;
}

Value Elaborator::builtin(const std::string& name, const Expr& call, const Context& context) {
  const auto arguments = std::span(call.operands).subspan(1);
  if (name == "abs" ? arguments.size() != 1 : arguments.size() < 2) {
    fail(call.place, fmt::format("'{}' takes {}", name, name == "abs" ? "one argument" : "two arguments or more"));
  }
  Value result = number(*arguments[0], context);
  if (name == "abs") result.term = ite(lessEqual(terms_.integer(0), result.term), result.term, -result.term);
  for (const syntax::ExprPtr& argument : arguments.subspan(1)) {
    const Value next = number(*argument, context);
    result.absorb(next);
    result.sort = std::max(result.sort, next.sort);
    result.term = ite(name == "min" ? lessEqual(result.term, next.term) : lessEqual(next.term, result.term),
                      result.term, next.term);
  }
  return result;
}

}  // namespace fsmcheck::model
