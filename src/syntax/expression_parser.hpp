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
  /// `low..high`, or one expression.
  Range range();
  /// An expression, or a Span.
  ExprPtr itemOrSpan();
  /// `(a, b)`
  std::vector<ExprPtr> arguments();
  /// An operand with its members, indices and arguments.
  ExprPtr postfix();
  /// `[e]`, or the guard `[else]`.
  ExprPtr bracketed();
  /// A length of time: a number, a name, or an expression in parentheses.
  ExprPtr duration() { return primary(); }
  /// An expression that is known to start with a prefix operator, whatever follows that.
  ExprPtr afterPrefix() { return unary(*operatorOf(in_.token(), false), false); }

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
  bool atDeadline() const;
  ExprPtr binder(const Operator& op);
  ExprPtr quantifier(ExprKind kind, Place start);
  ExprPtr set();
  ExprPtr comprehension(const ExprPtr& head, Place start);
  void refusePower(const Expr& left, const Expr& right, Place whole);
  ExprPtr withKind(ExprKind kind, const ExprPtr& reference, Place start);
  ExprPtr suffixed();
  ExprPtr primary();
  std::vector<ExprPtr> listUntil(TokenKind closer, std::vector<ExprPtr> items);
  void close(TokenKind closer, std::string_view expected);
  void refuseLooseConnective(const Operator& op, Place whole, Place afterWord, Place operand);
  void refuseLooseComparison(const Operator& op, const Expr& operand);
  int heightOf(const Expr& expr) const;
  ExprPtr node(ExprKind kind, std::vector<ExprPtr> operands, Place place, std::string text = {});

  Cursor& in_;
  absl::flat_hash_map<const Expr*, int> heights_;  // Of those whose text is long enough to nest too deeply.
};

/// The word that a comparison starts with, with what follows it, if that may be a prefix operator after all: the
/// `next - 1` or the `next(x)` of `next - 1 > x` or `next(x) > 1`. Only the declarations can tell. Else null.
const Expr* possiblePrefix(const Expr& comparison);

}  // namespace fsmcheck::syntax
