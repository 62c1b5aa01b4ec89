#include "import/js/assumptions.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace fsmcheck::js {
namespace {

Assumption typesOf(const std::set<Cell*>& cells, std::string text) {
  Assumption types{std::move(text), {}, Assumption::Scope::Data};
  for (const Cell* cell : cells) {
    if (!types.place.source || cell->place().offset < types.place.offset) types.place = cell->place();
    if (cell->role() == Cell::Role::State) {
      types.variables.push_back(cell->variable());
    } else if (cell->isModelled() && cell->shape().members.size() != 1 && !cell->origin().starts_with("xstate.")) {
      types.events.push_back(cell->origin());
    } else {
      types.scope = Assumption::Scope::All;  // No argument shows where it went.
    }
  }
  return types;
}

/// Finds the arithmetic that a double may get wrong: any on fractions, and any that can leave 2^53 behind in a
/// lifetime.
class RoundingFinder {
 public:
  explicit RoundingFinder(const syntax::Body& body) {
    const auto declare = [&](const syntax::Name& name, const syntax::Type& type) {
      if (type.kind == syntax::Type::Kind::Real) reals_.insert(name.text);
    };
    for (const syntax::Variable& variable : body.variables) declare(variable.name, variable.type);
    for (const syntax::Event& event : body.events) {
      for (const syntax::Parameter& parameter : event.parameters) {
        declare(parameter.name, parameter.type);
        large_.insert(parameter.name.text);
      }
    }
    for (const syntax::Variable& variable : body.variables) values_.emplace_back(variable.initial, variable.name.text);
    read(body.states);
    for (const syntax::Transition& transition : body.transitions) {
      values_.emplace_back(transition.guard, "");
      read(transition.action);
    }
    for (bool grows = true; std::exchange(grows, false);) {
      for (const auto& [value, target] : values_)
        grows |= !target.empty() && !target.ends_with(".length") && mayBeLarge(value) && large_.insert(target).second;
    }
    for (const auto& [value, target] : values_) judge(value, target);
  }

  Assumption assumption{"numbers stay within 2^53, and rounding decides no comparison of fractions from outside",
                        {},
                        Assumption::Scope::Data};

 private:
  /// Steps by smaller numbers take some 10^12 events to get to 2^53.
  bool mayBeLarge(const ExprPtr& value) const {
    constexpr size_t kMostDigits = 4;
    if (!value || value->kind == ExprKind::Member) return false;
    if (value->kind == ExprKind::Name) return large_.contains(value->text);
    if (value->kind == ExprKind::Number) return value->text.size() > kMostDigits;
    const auto operands = std::span(value->operands).subspan(value->kind == ExprKind::If ? 1 : 0);
    return value->kind == ExprKind::Unknown ||
           std::ranges::any_of(operands, [&](const ExprPtr& each) { return mayBeLarge(each); });
  }

  bool mayRound(const syntax::Expr& expr) const {
    const bool isSum = expr.kind == ExprKind::Add || expr.kind == ExprKind::Subtract;
    if (!isSum && expr.kind != ExprKind::Multiply && expr.kind != ExprKind::Divide) return false;
    size_t variables = 0;
    bool hasReal = false;
    for (const ExprPtr& operand : expr.operands) {
      forEachNode(operand, [&](const syntax::Expr& inner) {
        variables += inner.kind == ExprKind::Name ? 1 : 0;
        hasReal |= inner.kind == ExprKind::Name && reals_.contains(inner.text);
      });
    }
    return hasReal || expr.kind == ExprKind::Multiply || (isSum && variables > 1) ||
           std::ranges::any_of(expr.operands, [&](const ExprPtr& each) { return mayBeLarge(each); });
  }

  void judge(const ExprPtr& value, const std::string& target) {
    forEachNode(value, [&](const syntax::Expr& expr) {
      if (!mayRound(expr)) return;
      if (!assumption.place.source) assumption.place = expr.place;
      if (!target.empty()) assumption.variables.push_back(target);
      if (target.empty()) assumption.scope = Assumption::Scope::All;
    });
  }

  void read(const Block& block) {
    forEachStatement(block, [&](const syntax::Statement& statement) {
      values_.emplace_back(statement.value, statement.target ? statement.target->text : "");
    });
  }

  void read(const std::vector<syntax::State>& states) {
    for (const syntax::State& state : states) {
      for (const Block* block : {&state.entry, &state.exit, &state.initialAction}) read(*block);
      read(state.children);
    }
  }

  std::vector<std::pair<ExprPtr, std::string>> values_;  // Each with the variable that gets it, if any.
  std::set<std::string> reals_;
  std::set<std::string> large_;  // The variables and parameters that may be near 2^53.
};

}  // namespace

std::vector<Assumption> assumptionsOf(const syntax::Machine& machine, const Data& data) {
  std::vector<Assumption> all = {
      typesOf(data.trusted(), "values from outside have their TypeScript types, and such a number is finite"),
      typesOf(data.presumed(), "a value with no type that is used as a number or a Boolean is one, or is missing"),
      RoundingFinder(machine.body).assumption};
  std::erase_if(all, [](const Assumption& each) {
    return each.scope == Assumption::Scope::Data && each.variables.empty() && each.events.empty();
  });
  return all;
}

}  // namespace fsmcheck::js
