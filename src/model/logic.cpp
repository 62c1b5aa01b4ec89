// Connectives, temporal operators and queries.
#include <algorithm>

#include <fmt/core.h>

#include "model/clock_uses.hpp"
#include "model/deadline.hpp"
#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/expression_parser.hpp"
#include "syntax/operators.hpp"
#include "syntax/parser.hpp"
#include "syntax/printer.hpp"
#include "term/walk.hpp"

namespace fsmcheck::model {
namespace {

using syntax::ExprKind;
using Kind = Formula::Kind;

Kind formulaKind(ExprKind kind) {
  switch (kind) {
    case ExprKind::Not: return Kind::Not;
    case ExprKind::Or: return Kind::Or;
    case ExprKind::Implies: return Kind::Implies;
    case ExprKind::Iff: return Kind::Iff;
    case ExprKind::Always: return Kind::Always;
    case ExprKind::Eventually: return Kind::Eventually;
    case ExprKind::Next: return Kind::Next;
    case ExprKind::Until: return Kind::Until;
    case ExprKind::Previously: return Kind::Previously;
    case ExprKind::Once: return Kind::Once;
    case ExprKind::Since: return Kind::Since;
    case ExprKind::Initially: return Kind::Initially;
    case ExprKind::Possibly: return Kind::Possibly;
    default: return Kind::And;
  }
}

bool isPast(Kind kind) { return kind == Kind::Previously || kind == Kind::Once || kind == Kind::Since; }

/// The first part that `matches`, or null.
template <class Matches>
const Formula* findPart(const Formula& formula, Matches matches) {
  if (matches(formula.kind)) return &formula;
  for (const Formula& operand : formula.operands) {
    if (const Formula* found = findPart(operand, matches)) return found;
  }
  return nullptr;
}

/// The premises within a connective that is folded into one atom. Under `iff` they are neither assumed nor denied.
std::vector<Premise> foldedPremises(Kind kind, std::vector<Value>& operands, Place written) {
  std::vector<Premise> premises;
  if (written.source) premises.push_back({operands[0].term, written});
  for (size_t i = 0; i < operands.size() && kind != Kind::Iff; ++i) {
    for (Premise& premise : operands[i].premises) {
      if (kind == Kind::Not || (kind == Kind::Implies && i == 0)) premise.negated = !premise.negated;
      if (kind == Kind::Implies && i == 1)
        premise = {operands[0].term && premise.met, premise.place, premise.negated, true};
      premises.push_back(premise);
    }
  }
  // A `def` that uses another twice would otherwise double them at each level.
  absl::flat_hash_set<std::tuple<Term, uint32_t, bool>> seen;
  std::erase_if(premises,
                [&](const Premise& each) { return !seen.emplace(each.met, each.place.offset, each.negated).second; });
  return premises;
}

size_t sizeOf(const Formula& formula) {
  size_t size = 1;
  for (const Formula& operand : formula.operands) size += sizeOf(operand);
  return size;
}

/// Whether it depends on the step that leaves the position where it is asked.
bool needsStep(const Formula& formula) {
  return formula.kind == Kind::StepAtom ||
         (formula.kind != Kind::Previously && std::any_of(formula.operands.begin(), formula.operands.end(), needsStep));
}

/// `noFuture` names the operator above whose operand cannot look forward, if there is one.
void checkDirections(const Formula& formula, bool atStart, const char* noFuture) {
  if (noFuture && isFuture(formula.kind)) {
    fail(formula.place, fmt::format("this looks forward, which it cannot do under {}", noFuture));
  }
  if (isPast(formula.kind)) noFuture = "'previously', 'once' or 'since'";
  if (formula.kind == Kind::Initially && !atStart) noFuture = "an 'initially' within another temporal operator";
  atStart = atStart && !isPast(formula.kind) && !isFuture(formula.kind);
  for (const Formula& operand : formula.operands) checkDirections(operand, atStart, noFuture);
}

void checkPossibly(const Query& query) {
  const Formula& whole = query.formula;
  const Formula* possibly = findPart(whole, [](Kind kind) { return kind == Kind::Possibly; });
  if (!possibly) return;
  const Formula* body = whole.kind == Kind::Always ? &whole.operands[0] : &whole;
  const bool hasPremise = body->kind == Kind::Implies && &body->operands[1] == possibly;
  if (query.kind != QueryKind::Check || body == &whole || (body != possibly && !hasPremise)) {
    fail(possibly->place, "'possibly' cannot stand here",
         "it must be a whole 'check': 'always possibly q' or 'always (p implies possibly q)'");
  }
  if (possibly->operands[0].kind != Kind::StateAtom) {
    fail(possibly->place, "'possibly' takes a condition on one state",
         "it cannot hold a step atom or a temporal operator");
  }
  if (hasPremise && (needsStep(body->operands[0]) || findPart(body->operands[0], isFuture))) {
    fail(body->place, "the condition before 'implies possibly' cannot look forward",
         "for an event E, write 'previously E'");
  }
}

}  // namespace

Value Elaborator::connective(Kind kind, std::vector<Value> operands, Place place, Place premise, bool stopsEarly) {
  Value result;
  stopsEarly = stopsEarly && kind != Kind::Iff;
  const bool isTemporal = std::any_of(operands.begin(), operands.end(), [](const Value& v) { return v.isTemporal(); });
  // The condition under which an operand faults holds all those before it.
  for (size_t i = 0; !isTemporal && stopsEarly && i < operands.size(); ++i)
    spend(operands[i].hazards.size() * i / 4, place);
  std::vector<Term> terms;
  for (size_t i = 0; !isTemporal && i < operands.size(); ++i) {
    // An operand is evaluated only where those before it leave the answer open.
    if (operands[i].hazards.empty() || i == 0 || !stopsEarly) {
      result.absorb(operands[i]);
    } else {
      result.absorb(operands[i], kind == Kind::Or ? !terms_.any(terms) : terms_.all(terms));
    }
    terms.push_back(operands[i].term);
  }
  if (!isTemporal) {
    switch (kind) {
      case Kind::Not: result.term = !terms[0]; break;
      case Kind::Implies: result.term = implies(terms[0], terms[1]); break;
      case Kind::Iff: result.term = equal(terms[0], terms[1]); break;
      default: result.term = kind == Kind::Or ? terms_.any(terms) : terms_.all(terms);
    }
  }
  if (isTemporal || result.isAboutStep) {
    result.shape = Formula{.kind = kind, .place = place, .premise = premise};
    for (Value& operand : operands) result.shape->operands.push_back(toFormula(std::move(operand), place));
  } else if (use_ == Use::Formula) {
    result.premises = foldedPremises(kind, operands, premise);
  }
  return result;
}

Value Elaborator::junction(const Expr& expr, const Context& context) {
  const Kind kind = formulaKind(expr.kind);
  std::vector<Value> operands;
  bool open = true;
  for (const syntax::ExprPtr& operand : expr.operands) {
    if (!open && isRepeat_) {
      operands.push_back(Value::of(terms_.boolean(false)));
      break;
    }
    const Value& next = operands.emplace_back(condition(*operand, context, open));
    if (kind != Kind::Iff && !next.isTemporal() && next.term == terms_.boolean(kind == Kind::Or)) open = false;
  }
  const Place premise = kind == Kind::Implies ? placeOfArgument(*expr.operands[0], context) : Place();
  return connective(kind, std::move(operands), expr.place, premise);
}

/// Where the expression is or, if it is a parameter of a `def`, what was passed for it.
Place Elaborator::placeOfArgument(const Expr& expr, const Context& context) {
  const Binding* binding = bound(expr, context);
  if (!binding || !binding->closure.isArgument) return expr.place;
  return placeOfArgument(*binding->closure.body, binding->closure.home);
}

Value Elaborator::pair(Kind kind, Value a, Value b, Place place, Place premise) {
  std::vector<Value> operands;
  operands.push_back(std::move(a));
  operands.push_back(std::move(b));
  return connective(kind, std::move(operands), place, premise);
}

/// `if` between formulas: (c implies a) and (c or b).
Value Elaborator::branches(Value test, Value then, Value otherwise, Place place) {
  if (test.shape) spend(sizeOf(*test.shape), place);
  Value first = pair(Kind::Implies, test, std::move(then), place);
  return pair(Kind::And, std::move(first), pair(Kind::Or, std::move(test), std::move(otherwise), place), place);
}

Value Elaborator::leadsTo(const Expr& expr, const Context& context) {
  requireUse(Use::Formula, expr, "'leadsto'");
  const syntax::ExprPtr later = syntax::compound(ExprKind::Eventually, {expr.operands[1]}, expr.operands[1]->place);
  const std::array body = {syntax::compound(ExprKind::Implies, {expr.operands[0], later}, expr.place)};
  return temporal(ExprKind::Always, body, expr, context);
}

Value Elaborator::temporal(ExprKind kind, std::span<const syntax::ExprPtr> operands, const Expr& whole,
                           const Context& context) {
  requireUse(Use::Formula, whole, fmt::format("'{}'", syntax::operatorOf(kind)->spelling));
  sawTemporal_ = true;
  Value result;
  result.shape = Formula{.kind = formulaKind(kind), .place = whole.place};
  if (operands.size() == 2 && (kind == ExprKind::Always || kind == ExprKind::Eventually)) {
    result.shape->within = duration(*operands[0], context);
    operands = operands.subspan(1);
  }
  for (const syntax::ExprPtr& operand : operands)
    result.shape->operands.push_back(toFormula(condition(*operand, context), operand->place));
  return result;
}

syntax::ExprPtr Elaborator::asPrefixed(const Expr& comparison, const Context& context) {
  const Expr* use = use_ == Use::Formula ? syntax::possiblePrefix(comparison) : nullptr;
  if (!use || bound(*use->operands[0], context)) return nullptr;
  const std::string& word = use->operands[0]->text;
  // `once(p) == q` looks like a comparison of two conditions, so it is left to be refused as one.
  const bool isOperator =
      use->kind == ExprKind::Subtract
          ? !symbols_.has(word, Symbol::kData)
          : !symbols_.callable.contains(word) && !value(*use->operands[1], context, {Symbol::kData}).isCondition();
  return isOperator ? syntax::parseAsPrefixed(comparison) : nullptr;
}

void Elaborator::requirePlainStep(const Value& step, const Expr& expr) {
  const auto isOfOutcome = [](Term term) {
    const std::vector<Term> takes = leaves(term, Role::Takes);
    return term.mentions(Role::Output) || term.mentions(Role::After) ||
           (!takes.empty() && takes.front().index() < kFirstRendezvousSignal);
  };
  if (step.isTemporal() || !step.isAboutStep || !step.isCondition() || isOfOutcome(step.term) ||
      step.term.mentionsEnabled()) {
    fail(expr.place, "expected an event or a machine",
         "a condition on it may read its arguments and the state before it");
  }
}

Value Elaborator::enabledness(const Expr& step, const Expr& whole, const Context& context) {
  requireUse(Use::Formula, whole, "'enabled'");
  Value inner = value(step, context, {Symbol::kEvent | Symbol::kMachine | Symbol::kChannel | Symbol::kDefinition});
  requirePlainStep(inner, step);
  Value result = Value::of(enabled(inner.term));
  for (Hazard& hazard : inner.hazards) {
    if (hazard.when.mentionsStep()) {
      hazard = {enabled(hazard.when), hazard.place, "for some arguments, this condition faults"};
    }
    result.addHazard(std::move(hazard));
  }
  return result;
}

Value Elaborator::stateValue(const Expr& expr) {
  Value result = value(expr, {}, {});
  if (result.isTemporal() || result.isAboutStep) {
    fail(expr.place, "expected a value of one state",
         "it cannot hold an event, a machine, a prime or a temporal operator");
  }
  return result;
}

Query Elaborator::query(const syntax::Query& query, const StateReading& reading) {
  const Override<const StateReading*> states(stateReading_, reading ? &reading : nullptr);
  sawTemporal_ = false;
  std::vector<Value> lines;
  for (const syntax::ExprPtr& line : query.formulas) lines.push_back(condition(*line, {}));
  const Place place = lines.empty() ? query.name.place : query.formulas.front()->place;
  if (query.kind == QueryKind::Check && !lines.empty() && !sawTemporal_) {
    const std::string text = syntax::print(*query.formulas.front());
    fail(place, "this check has no temporal operator, so it would test the first state alone",
         fmt::format("write 'always ({0})' or 'initially ({0})'", text));
  }
  Value whole = lines.size() == 1 ? std::move(lines.front()) : connective(Kind::And, std::move(lines), place);
  Query result{query.name.text, query.kind, toFormula(std::move(whole), place), {}, query.expect, query.name.place};
  if (query.comparison) result.comparison = std::make_shared<const syntax::Comparison>(*query.comparison);
  result.written = std::make_shared<const syntax::Query>(query);
  checkPossibly(result);
  checkDeadlines(result);
  if (model_.time.hasClocks) checkClockUses(result.formula);
  checkDirections(result.formula, true, nullptr);
  if (query.steps) {
    const int64_t steps = constantInteger(*query.steps, {});
    if (steps < 0) fail(query.steps->place, "the number of steps cannot be negative");
    result.steps = steps;
  }
  return result;
}

}  // namespace fsmcheck::model
