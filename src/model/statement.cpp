// Guards and actions.
#include <fmt/core.h>

#include "model/elaborator.hpp"
#include "model/limits.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::model {

Checked Elaborator::guard(const Expr& expr, const Context& context) {
  const Override use(use_, Use::Guard);
  return condition(expr, context).checked();
}

std::vector<Statement> Elaborator::action(const syntax::Block& block, const Context& context, bool reached) {
  const Override use(use_, Use::Action);
  const Override actor(actor_, context.machine);
  const Override reach(reached_, reached_ && reached);
  std::vector<Statement> result;
  statements(block, context, result);
  return result;
}

uint32_t Elaborator::output(const syntax::Name& name, const Context& context) const {
  const Symbol* symbol = symbols_.find(name, context.machine, Symbol::kOutput);
  if (!symbol) symbol = symbols_.qualified(name, Symbol::kOutput);
  if (symbol) return symbol->index;
  symbols_.unknown(name, Symbol::kOutput, std::nullopt,
                   fmt::format("declare it: 'outputs {}'", syntax::printName(name.text)));
}

void Elaborator::statements(const syntax::Block& block, const Context& context, std::vector<Statement>& into) {
  using Kind = syntax::Statement::Kind;
  for (const syntax::Statement& each : block) {
    if (context.isExpansion) spend(1, each.place);
    switch (each.kind) {
      case Kind::Assign:
      case Kind::Choose: assignment(each, context, into); break;
      case Kind::If: {
        Statement branch{
            .kind = Statement::Kind::If, .value = condition(*each.value, context).checked(), .place = each.place};
        branch.body = action(each.body, context, !branch.value.term.isFalse());
        branch.otherwise = action(each.otherwise, context, !branch.value.term.isTrue());
        into.push_back(std::move(branch));
        break;
      }
      case Kind::For:
        repeat(each.name.text, constantSpan(*each.range->low, *each.range->high, context), each.name.place, context,
               [&](const Context& inner) { statements(each.body, inner, into); });
        break;
      case Kind::Output:
        into.push_back({.kind = Statement::Kind::Output, .index = output(each.name, context), .place = each.place});
        break;
      case Kind::Raise: into.push_back(raise(each, context)); break;
    }
  }
}

void Elaborator::requireAssignable(const Value& value, const Slot& slot, const std::string& name, Place place) const {
  const Value held = Value::of(slot.term, slot.labels);
  if (value.labels == held.labels && (value.sort == held.sort || (value.sort == Sort::Int && held.sort == Sort::Real)))
    return;
  const bool rounds = value.sort == Sort::Real && held.isNumber();
  fail(place,
       fmt::format("'{}' holds {}, but this is {}", name, held.sort == Sort::Bool ? "true or false" : typeOf(held),
                   typeOf(value)),
       rounds ? "'/' gives a real; 'div' rounds down" : "");
}

void Elaborator::assignment(const syntax::Statement& statement, const Context& context, std::vector<Statement>& into) {
  const Expr& written = *statement.target;
  const Reference reference = throughAlias(written, context, Symbol::kVariable);
  const Symbol::Kind kind = reference.symbol().kind;
  if (kind != Symbol::kVariable) {
    fail(written.place,
         fmt::format("only a variable can be assigned, and '{}' is {}", syntax::print(written), describe(kind)));
  }
  if (reference.isPrimed) fail(written.place, "an assigned variable takes no prime");
  if (reference.isAnyMember)
    fail(written.place, fmt::format("'{}' needs an index", syntax::print(written)), "pick one member, or use 'for'");

  // The machine's index is read once, so the members' assignments are the branches of one `if`.
  std::vector<Statement> chain;
  for (const Reference::Target& target : reference.targets) {
    const Variable& variable = model_.variables[target.symbol.index];
    const Slot& slot = model_.slots[variable.firstSlot];
    const auto operand = [&](const Expr& expr) {
      Value result =
          value(expr, context, {slot.term.sort() == Sort::Bool ? Symbol::Kinds{0} : Symbol::kData, slot.labels});
      requireAssignable(result, slot, syntax::print(written), expr.place);
      return std::move(result).checked();
    };
    Statement step{.index = target.symbol.index,
                   .offset = offsetOf(variable, reference, written).checked(),
                   .place = statement.place};
    if (!step.offset.term.isConstant()) spend(variable.size(), statement.place);
    if (statement.kind == syntax::Statement::Kind::Assign) {
      const bool isFree = statement.value->kind == syntax::ExprKind::Unknown;
      step.value = isFree ? freeChoice(*statement.value, context, &slot).checked() : operand(*statement.value);
    } else {
      step.kind = Statement::Kind::Choose;
      if (statement.range && slot.term.sort() == Sort::Bool)
        fail(statement.place, "true and false form no range", "write 'any' alone");
      if (statement.range) step.low = operand(*statement.range->low);
      if (statement.range) step.high = operand(*statement.range->high);
    }
    chain.push_back(std::move(step));
  }
  if (!reference.evaluation.hazards.empty()) {
    into.push_back({.kind = Statement::Kind::If,
                    .value = {terms_.boolean(true), reference.evaluation.hazards},
                    .place = statement.place});
  }
  into.push_back(oneOf(chain, reference.targets));
}

/// The statement for the target whose condition holds, in a balanced tree of `if`.
Statement Elaborator::oneOf(std::span<Statement> statements, std::span<const Reference::Target> targets) {
  if (statements.size() == 1) return std::move(statements.front());
  const size_t half = statements.size() / 2;
  std::vector<Term> conditions;
  for (const Reference::Target& target : targets.first(half)) conditions.push_back(target.when);
  Statement branch{.kind = Statement::Kind::If, .value = {terms_.any(conditions)}, .place = statements.front().place};
  branch.body.push_back(oneOf(statements.first(half), targets.first(half)));
  branch.otherwise.push_back(oneOf(statements.subspan(half), targets.subspan(half)));
  return branch;
}

}  // namespace fsmcheck::model
