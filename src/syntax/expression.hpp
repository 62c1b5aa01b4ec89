// Expressions and formulas as they are written.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace fsmcheck::syntax {

/// A name without its quotes.
struct Name {
  std::string text;
  Place place;
};

enum class ExprKind : uint8_t {
  // Leaves.
  Number,  // `text` is digits, with a point if it is a real, or after `0x` or `0b`.
  True,
  False,
  Name,  // `text`
  // `text`, where a clash of kinds is settled by `state X`, `event X` or `output X`. With an operand, that machine's.
  StateName,
  EventName,
  OutputName,
  Terminal,  // With an operand, that machine's.
  Deadlock,
  Else,  // The guard `[else]`.
  // `unknown "text"`: foreign code that could not be translated. As a condition it is chosen afresh in each state; as
  // the value of an assignment it is any value of the target's type.
  Unknown,

  Member,  // operand.text
  Index,   // operand[operand]
  Call,    // operand(operands...): a `def`, a built-in function, a record, or an event with a condition.
  Primed,  // operand'
  List,    // [operands...]
  Set,     // {operands...}
  Span,    // operand..operand, as an array's indices or among a set's members
  Field,   // text = operand, in a call

  Not,
  Negate,
  Enabled,
  Sent,
  Entered,
  Always,  // With `within`, the time is a first operand; likewise for Eventually.
  Eventually,
  Next,
  Previously,
  Once,
  Possibly,
  Initially,

  And,  // Two operands or more, as for Or.
  Or,
  Implies,
  Iff,
  Until,
  LeadsTo,
  Since,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,

  In,  // operand in range, where a range is one operand or two
  If,  // if operand then operand else operand

  // `text` in range: operand
  All,
  Some,
  Count,
  Sum,
  Max,
  Min,
  Filter,  // {`text` in range: operand}
  Map,     // {operand: `text` in range}, with the range first as in the others
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  ExprKind kind = ExprKind::True;
  std::string text;
  std::vector<ExprPtr> operands;
  Place place;
};

/// `low..high`. With no `high`, `low` names a type or is a set or a list.
struct Range {
  ExprPtr low;
  ExprPtr high;

  Place place() const { return high ? low->place.through(high->place) : low->place; }
};

/// Of an In or a quantifier.
inline Range rangeOf(const Expr& expr) {
  const size_t first = expr.kind == ExprKind::In ? 1 : 0;
  return {expr.operands[first], expr.operands.size() == 3 ? expr.operands[first + 1] : nullptr};
}

inline ExprPtr leaf(ExprKind kind, std::string text, Place place) {
  return std::make_shared<const Expr>(Expr{kind, std::move(text), {}, place});
}

inline ExprPtr compound(ExprKind kind, std::vector<ExprPtr> operands, Place place) {
  return std::make_shared<const Expr>(Expr{kind, {}, std::move(operands), place});
}

}  // namespace fsmcheck::syntax
