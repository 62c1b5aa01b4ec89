#include "import/js/assumptions.hpp"

#include <algorithm>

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
      for (const syntax::Parameter& parameter : event.parameters) declare(parameter.name, parameter.type);
    }
    read(body.states);
    for (const syntax::Transition& transition : body.transitions) {
      read(transition.guard, nullptr);
      read(transition.action);
    }
  }

  Assumption assumption{"numbers stay within 2^53, and rounding decides no comparison of fractions from outside",
                        {},
                        Assumption::Scope::Data};

 private:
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
    return hasReal || expr.kind == ExprKind::Multiply || (isSum && variables > 1);
  }

  void read(const ExprPtr& value, const ExprPtr& target) {
    forEachNode(value, [&](const syntax::Expr& expr) {
      if (!mayRound(expr)) return;
      if (!assumption.place.source) assumption.place = expr.place;
      if (target) assumption.variables.push_back(target->text);
      if (!target) assumption.scope = Assumption::Scope::All;
    });
  }

  void read(const Block& block) {
    forEachStatement(block, [&](const syntax::Statement& statement) { read(statement.value, statement.target); });
  }

  void read(const std::vector<syntax::State>& states) {
    for (const syntax::State& state : states) {
      for (const Block* block : {&state.entry, &state.exit, &state.initialAction}) read(*block);
      read(state.children);
    }
  }

  std::set<std::string> reals_;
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
