// Parses expressions and formulas by precedence climbing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "syntax/cursor.hpp"
#include "syntax/operators.hpp"

namespace fsmcheck::syntax {

class ExpressionParser {
 public:
  explicit ExpressionParser(Cursor& cursor) : in_(cursor) {}

  /// An expression whose operators bind at least as tightly as `least`.
  ExprPtr expression(Precedence least = Precedence::Binder);
  Range range();
  /// An operand with its members, indices and arguments.
  ExprPtr postfix();
  /// `[e]`, or the guard `[else]`.
  ExprPtr bracketed();

 private:
  struct Addend {
    ExprPtr expr;
    bool subtracted = false;
    Place place;
  };

  const Operator* infixHere() const;
  const Operator* prefixHere() const;
  ExprPtr infix(const Operator& op, ExprPtr left, Place start);
  ExprPtr sum(ExprPtr first, Place start);
  ExprPtr joinAddends(std::span<const Addend> addends);
  ExprPtr prefixed(bool underAlways = false);
  ExprPtr unary(const Operator& op, bool underAlways);
  ExprPtr binder(const Operator& op);
  ExprPtr withKind(ExprKind kind, const ExprPtr& reference, Place start);
  ExprPtr primary();
  std::vector<ExprPtr> listUntil(TokenKind closer, std::vector<ExprPtr> items);
  void close(TokenKind closer, std::string_view expected);
  void refuseLooseConnective(const Operator& op, Place whole, Place operand);
  void refuseLooseComparison(const Operator& op, const Expr& operand);
  ExprPtr node(ExprKind kind, std::vector<ExprPtr> operands, Place place, std::string text = {});

  Cursor& in_;
  absl::flat_hash_map<const Expr*, int> heights_;
};

}  // namespace fsmcheck::syntax
