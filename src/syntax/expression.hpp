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
  Number,  // `text` is digits, with a point if it is a real.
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
  Call,    // operand(operands...): a `def`, `min`, `max`, `abs`, or an event with a condition on its arguments.
  Primed,  // operand'
  List,    // [operands...]

  Not,
  Negate,
  Enabled,
  Entered,
  Always,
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

  In,  // operand in operand..operand
  If,  // if operand then operand else operand

  // `text` in operand..operand: operand
  All,
  Some,
  Count,
  Sum,
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  ExprKind kind = ExprKind::True;
  std::string text;
  std::vector<ExprPtr> operands;
  Place place;
};

struct Range {
  ExprPtr low;
  ExprPtr high;
};

inline ExprPtr leaf(ExprKind kind, std::string text, Place place) {
  return std::make_shared<const Expr>(Expr{kind, std::move(text), {}, place});
}

inline ExprPtr compound(ExprKind kind, std::vector<ExprPtr> operands, Place place) {
  return std::make_shared<const Expr>(Expr{kind, {}, std::move(operands), place});
}

}  // namespace fsmcheck::syntax
