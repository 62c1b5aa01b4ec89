// What an `unknown` carries beside its text, as operands.
#pragma once

#include <string>

#include "syntax/expression.hpp"

namespace fsmcheck::syntax {

/// What a reader knows the foreign code by: it is the same in two files just if the code is. It may be empty, and the
/// language has no way to write it.
inline std::string identityOf(const Expr& choice) { return choice.operands.empty() ? "" : choice.operands[0]->text; }

/// The number of `unknown "text" as 1`, or nothing. A machine's guards give one value to choices with one tie.
inline std::string tieOf(const Expr& choice) { return choice.operands.size() < 2 ? "" : choice.operands[1]->text; }

inline ExprPtr identified(const ExprPtr& choice, std::string identity, std::string tie = {}) {
  Expr result{choice->kind, choice->text, {leaf(ExprKind::Number, std::move(identity), {})}, choice->place};
  if (!tie.empty()) result.operands.push_back(leaf(ExprKind::Number, std::move(tie), {}));
  return std::make_shared<const Expr>(std::move(result));
}

}  // namespace fsmcheck::syntax
