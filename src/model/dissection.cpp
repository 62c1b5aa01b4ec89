#include "model/dissection.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "syntax/operators.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

using syntax::ExprKind;

/// Nothing is taken to be reached, since an operand that its neighbour guards is now elaborated alone.
Dissection::Dissection(const Model& model) : elaborator_(model, *model.symbols) { elaborator_.reached_ = false; }

Value Dissection::valueOf(const syntax::Expr& expr, const Context& context) {
  elaborator_.spent_ = 0;  // The whole has kept to the limit.
  return elaborator_.value(expr, context, {});
}

Dissection::Part Dissection::partOf(const syntax::Expr& expr, const Context& context) {
  return {&expr, context, toFormula(elaborator_.unwrapped(valueOf(expr, context), expr), expr.place)};
}

const Binding* Dissection::keep(const Binding* binding, const Binding* outer) {
  if (binding == outer) return outer;
  Binding copy = *binding;
  copy.outer = keep(binding->outer, outer);
  return &bindings_.emplace_back(std::move(copy));
}

std::optional<Dissection::Part> Dissection::expansion(const Part& part) {
  const syntax::Expr& use = *part.expr;
  const bool isCall = use.kind == ExprKind::Call;
  const syntax::Expr& name = isCall ? *use.operands[0] : use;
  if (name.kind != ExprKind::Name && name.kind != ExprKind::Member) return std::nullopt;
  Closure closure;
  if (const Binding* binding = Elaborator::bound(name, part.context)) {
    closure = binding->closure;
  } else if (!isCall || name.kind == ExprKind::Member || elaborator_.symbols_.callable.contains(name.text)) {
    const Symbol::Kinds kinds = isCall ? Symbol::kDefinition : Symbol::kData | Symbol::kState | Symbol::kValue;
    const Reference reference = elaborator_.resolve(name, part.context, kinds | Symbol::kEvent);
    if (reference.symbol().kind == Symbol::kDefinition && reference.targets.size() == 1)
      closure = elaborator_.closureOf(reference.symbol());
  }
  if (!closure.body || (isCall && closure.parameters.empty())) return std::nullopt;
  Context inside;
  elaborator_.expand(closure, name, std::span(use.operands).subspan(isCall ? 1 : use.operands.size()), part.context,
                     [&](const Context& inner) {
                       inside = {inner.machine, keep(inner.bindings, closure.home.bindings)};
                     });
  return partOf(*closure.body, inside);
}

std::vector<Dissection::Part> Dissection::cases(const syntax::Expr& quantifier, const Context& context) {
  std::vector<Part> all;
  elaborator_.repeat(quantifier.text, elaborator_.domain(rangeOf(quantifier), context), quantifier.place, context,
                     [&](const Context& inner, Term present) {
                       const Context kept{inner.machine, keep(inner.bindings, context.bindings)};
                       all.emplace_back(partOf(*quantifier.operands.back(), kept)).present = present;
                       return false;
                     });
  return all;
}

Dissection::Split Dissection::split(const Part& part) {
  const syntax::Expr& expr = *part.expr;
  std::span<const syntax::ExprPtr> operands = expr.operands;
  Split split{expr.kind};
  if (expr.kind == ExprKind::All || expr.kind == ExprKind::Some) return {expr.kind, cases(expr, part.context)};
  if (expr.kind == ExprKind::LeadsTo) {
    const syntax::ExprPtr later = syntax::compound(ExprKind::Eventually, {operands[1]}, operands[1]->place);
    made_.push_back(syntax::compound(ExprKind::Implies, {operands[0], later}, expr.place));
    return {ExprKind::Always, {partOf(*made_.back(), part.context)}};
  }
  if (expr.kind == ExprKind::Call) {  // As in `always(p)`.
    const syntax::Operator* op = syntax::operatorOf({syntax::TokenKind::Word, false, operands[0]->text}, false);
    if (!op || part.formula.operands.empty()) return split;
    split.kind = op->kind;
    operands = operands.subspan(1);
  }
  if (part.formula.within && operands.size() == 2) operands = operands.subspan(1);
  using enum ExprKind;
  constexpr std::array kOfFormulas = {Not,  And,   Or,         Implies, Iff,   If,        Always,  Eventually,
                                      Next, Until, Previously, Once,    Since, Initially, Possibly};
  if (std::ranges::count(kOfFormulas, split.kind) == 0) return split;
  for (const syntax::ExprPtr& operand : operands) split.operands.push_back(partOf(*operand, part.context));
  return split;
}

struct Dissection::Reader {
  static constexpr size_t kMostReadings = 6;

  Dissection& dissection;
  Valuation valuation;
  bool withConditions;
  std::vector<std::string> found;

  void read(const syntax::Expr& expr, const Context& context) {
    if (found.size() == kMostReadings) return;
    switch (expr.kind) {
      case ExprKind::Name:
      case ExprKind::Member:
      case ExprKind::Index:
      case ExprKind::Primed:
      case ExprKind::Call: return add(expr, context, [&] { return spelled(expr, context); });
      case ExprKind::Count: return addCount(expr, context);
      case ExprKind::Sum:
      case ExprKind::Max:
      case ExprKind::Min:
      case ExprKind::Filter:
      case ExprKind::Map: return add(expr, context, [&] { return '(' + syntax::print(expr) + ')'; });
      case ExprKind::Not:
      case ExprKind::Negate: break;
      default:
        if (expr.kind < ExprKind::And || expr.kind > ExprKind::If) return;
    }
    for (const syntax::ExprPtr& operand : expr.operands) read(*operand, context);
  }

  /// Nothing for what is constant, is no value by itself, or faults here.
  std::optional<std::string> valueText(const syntax::Expr& expr, const Context& context, bool evenIfConstant = false) {
    try {
      const Value value = dissection.valueOf(expr, context);
      const auto happens = [&](const Hazard& hazard) { return valuation(hazard.when).isTrue(); };
      if (value.isTemporal() || (value.isCondition() && !withConditions) || (!evenIfConstant && isConstant(value)) ||
          std::ranges::any_of(value.hazards, happens))
        return std::nullopt;
      return textOf(shownValue(value, valuation));
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void add(const syntax::Expr& expr, const Context& context, absl::FunctionRef<std::string()> name) {
    const std::optional<std::string> text = valueText(expr, context);
    if (!text) return;
    std::string reading = fmt::format("{} = {}", name(), *text);
    if (std::ranges::count(found, reading) == 0) found.push_back(std::move(reading));
  }

  void addCount(const syntax::Expr& count, const Context& context) {
    std::vector<std::string> counted;
    for (const Part& each : dissection.cases(count, context)) {
      if (each.formula.atom.isNull()) return add(count, context, [] { return "the count"; });
      if (valuation(each.present && each.formula.atom).isTrue())
        counted.push_back(textOf(shownValue(each.context.bindings->value, valuation)));
    }
    std::string& reading = found.emplace_back(fmt::format("the count is {}", counted.size()));
    if (!counted.empty() && counted.size() <= kMostReadings)
      reading += fmt::format(" ({} = {})", count.text, fmt::join(counted, ", "));
  }

  /// With the values of its indices, and what was passed for the parameters of a `def`.
  std::string spelled(const syntax::Expr& expr, const Context& context) {
    const Binding* binding = Elaborator::bound(expr, context);
    if (binding && binding->closure.isArgument) return spelled(*binding->closure.body, binding->closure.home);
    if (expr.kind == ExprKind::Member) return spelled(*expr.operands[0], context) + '.' + syntax::printName(expr.text);
    const auto index = expr.kind == ExprKind::Index ? valueText(*expr.operands[1], context, true) : std::nullopt;
    return index ? fmt::format("{}[{}]", spelled(*expr.operands[0], context), *index) : syntax::print(expr);
  }
};

std::vector<std::string> Dissection::readings(const Part& part, Valuation valuation, bool withConditions) {
  Reader reader{*this, valuation, withConditions};
  reader.read(*part.expr, part.context);
  return std::move(reader.found);
}

}  // namespace fsmcheck::model
