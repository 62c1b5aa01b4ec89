#include "model/authored.hpp"

#include "syntax/printer.hpp"

namespace fsmcheck::model {
namespace {

/// A flag, its negation, or an element of an array of them.
bool isBookkeeping(const syntax::Expr& expr, const AddedNames& added) {
  if (expr.kind == syntax::ExprKind::Not || expr.kind == syntax::ExprKind::Index)
    return isBookkeeping(*expr.operands[0], added);
  return expr.kind == syntax::ExprKind::Name && added.contains(expr.text);
}

/// `if asked then known else unknown "..."` is the reader's memory of that code's value, and a tie is the reader's too.
syntax::ExprPtr withoutMemory(const syntax::Expr& expr, const AddedNames& added) {
  if (expr.kind == syntax::ExprKind::If && isBookkeeping(*expr.operands[0], added) &&
      isBookkeeping(*expr.operands[1], added))
    return withoutMemory(*expr.operands[2], added);
  if (expr.kind == syntax::ExprKind::Unknown) return syntax::leaf(expr.kind, expr.text, expr.place);
  syntax::Expr result = expr;
  for (syntax::ExprPtr& operand : result.operands) operand = withoutMemory(*operand, added);
  return std::make_shared<const syntax::Expr>(std::move(result));
}

void collectAuthored(const syntax::Expr& expr, const AddedNames& added, std::vector<syntax::ExprPtr>& conjuncts) {
  if (expr.kind == syntax::ExprKind::And) {
    for (const syntax::ExprPtr& operand : expr.operands) collectAuthored(*operand, added, conjuncts);
  } else if (!isBookkeeping(expr, added)) {
    conjuncts.push_back(withoutMemory(expr, added));
  }
}

syntax::Block authoredStatements(const syntax::Block& block, const AddedNames& added) {
  syntax::Block kept;
  for (syntax::Statement statement : block) {
    if (statement.target && isBookkeeping(*statement.target, added)) continue;
    statement.body = authoredStatements(statement.body, added);
    statement.otherwise = authoredStatements(statement.otherwise, added);
    const bool isHollow =
        statement.kind == syntax::Statement::Kind::If && statement.body.empty() && statement.otherwise.empty();
    if (!isHollow) kept.push_back(std::move(statement));
  }
  return kept;
}

}  // namespace

std::string authoredText(const syntax::Expr& guard, const AddedNames& added) {
  syntax::Expr all{syntax::ExprKind::And};
  collectAuthored(guard, added, all.operands);
  if (all.operands.empty()) return {};
  return syntax::print(all.operands.size() == 1 ? *all.operands[0] : all);
}

std::string authoredText(const syntax::Block& action, const AddedNames& added) {
  return syntax::print(authoredStatements(action, added));
}

}  // namespace fsmcheck::model
