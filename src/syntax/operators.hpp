// How each operator is spelled and how tightly it binds, for the parser, the printer and messages.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "syntax/expression.hpp"
#include "syntax/lexer.hpp"

namespace fsmcheck::syntax {

/// From loosest to tightest.
enum class Precedence : uint8_t {
  Binder,
  LeadsTo,
  Iff,
  Implies,
  Or,
  And,
  Until,
  Prefix,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Sign,
  Atom
};

constexpr Precedence tighter(Precedence level) { return static_cast<Precedence>(static_cast<int>(level) + 1); }

struct Operator {
  ExprKind kind;
  TokenKind token;  // Word, where the spelling is not reserved.
  std::string_view spelling;
  Precedence level;

  bool isInfix() const {
    return level != Precedence::Binder && level != Precedence::Prefix && level < Precedence::Sign;
  }
  bool groupsRight() const {
    return level == Precedence::LeadsTo || level == Precedence::Implies || level == Precedence::Until;
  }
};

inline constexpr auto kOperators = std::to_array<Operator>({
    {ExprKind::If, TokenKind::If, "if", Precedence::Binder},
    {ExprKind::All, TokenKind::Word, "all", Precedence::Binder},
    {ExprKind::Some, TokenKind::Word, "some", Precedence::Binder},
    {ExprKind::Count, TokenKind::Word, "count", Precedence::Binder},
    {ExprKind::Sum, TokenKind::Word, "sum", Precedence::Binder},
    {ExprKind::Max, TokenKind::Word, "max", Precedence::Binder},
    {ExprKind::Min, TokenKind::Word, "min", Precedence::Binder},
    {ExprKind::LeadsTo, TokenKind::Word, "leadsto", Precedence::LeadsTo},
    {ExprKind::Iff, TokenKind::Iff, "iff", Precedence::Iff},
    {ExprKind::Implies, TokenKind::Implies, "implies", Precedence::Implies},
    {ExprKind::Or, TokenKind::Or, "or", Precedence::Or},
    {ExprKind::And, TokenKind::And, "and", Precedence::And},
    {ExprKind::Until, TokenKind::Until, "until", Precedence::Until},
    {ExprKind::Since, TokenKind::Since, "since", Precedence::Until},
    {ExprKind::Not, TokenKind::Not, "not", Precedence::Prefix},
    {ExprKind::Always, TokenKind::Always, "always", Precedence::Prefix},
    {ExprKind::Eventually, TokenKind::Eventually, "eventually", Precedence::Prefix},
    {ExprKind::Next, TokenKind::Word, "next", Precedence::Prefix},
    {ExprKind::Previously, TokenKind::Word, "previously", Precedence::Prefix},
    {ExprKind::Once, TokenKind::Word, "once", Precedence::Prefix},
    {ExprKind::Possibly, TokenKind::Word, "possibly", Precedence::Prefix},
    {ExprKind::Initially, TokenKind::Word, "initially", Precedence::Prefix},
    {ExprKind::Equal, TokenKind::Equal, "==", Precedence::Comparison},
    {ExprKind::NotEqual, TokenKind::NotEqual, "!=", Precedence::Comparison},
    {ExprKind::Less, TokenKind::Less, "<", Precedence::Comparison},
    {ExprKind::LessEqual, TokenKind::LessEqual, "<=", Precedence::Comparison},
    {ExprKind::Greater, TokenKind::Greater, ">", Precedence::Comparison},
    {ExprKind::GreaterEqual, TokenKind::GreaterEqual, ">=", Precedence::Comparison},
    {ExprKind::In, TokenKind::In, "in", Precedence::Comparison},
    {ExprKind::BitOr, TokenKind::Bar, "|", Precedence::BitOr},
    {ExprKind::BitXor, TokenKind::Caret, "^", Precedence::BitXor},
    {ExprKind::BitAnd, TokenKind::Ampersand, "&", Precedence::BitAnd},
    {ExprKind::ShiftLeft, TokenKind::ShiftLeft, "<<", Precedence::Shift},
    {ExprKind::ShiftRight, TokenKind::ShiftRight, ">>", Precedence::Shift},
    {ExprKind::Add, TokenKind::Plus, "+", Precedence::Sum},
    {ExprKind::Subtract, TokenKind::Minus, "-", Precedence::Sum},
    {ExprKind::Multiply, TokenKind::Star, "*", Precedence::Product},
    {ExprKind::Divide, TokenKind::Slash, "/", Precedence::Product},
    {ExprKind::FloorDivide, TokenKind::Div, "div", Precedence::Product},
    {ExprKind::Modulo, TokenKind::Percent, "%", Precedence::Product},
    {ExprKind::Negate, TokenKind::Minus, "-", Precedence::Sign},
    {ExprKind::Enabled, TokenKind::Word, "enabled", Precedence::Sign},
    {ExprKind::Entered, TokenKind::Word, "entered", Precedence::Sign},
    {ExprKind::Sent, TokenKind::Word, "sent", Precedence::Sign},
    {ExprKind::StateName, TokenKind::Word, "state", Precedence::Atom},
    {ExprKind::EventName, TokenKind::Word, "event", Precedence::Atom},
    {ExprKind::OutputName, TokenKind::Word, "output", Precedence::Atom},
    {ExprKind::Unknown, TokenKind::Word, "unknown", Precedence::Atom},
});

namespace detail {

/// Where the operators with each value of the member begin, counted from 1, so that a table is never searched far.
template <class Key>
constexpr auto firstWith(Key Operator::*member) {
  std::array<uint8_t, 256> first{};
  for (size_t i = kOperators.size(); i > 0; --i) first[static_cast<uint8_t>(kOperators[i - 1].*member)] = i;
  return first;
}

inline constexpr auto kFirstOfKind = firstWith(&Operator::kind);
inline constexpr auto kFirstOfToken = firstWith(&Operator::token);

}  // namespace detail

/// Each of these gives null where there is no such operator.
inline const Operator* operatorOf(ExprKind kind) {
  const size_t first = detail::kFirstOfKind[static_cast<uint8_t>(kind)];
  return first == 0 ? nullptr : &kOperators[first - 1];
}

inline const Operator* operatorOf(const Token& token, bool infix) {
  const size_t first = detail::kFirstOfToken[static_cast<uint8_t>(token.kind)];
  const bool isWord = token.kind == TokenKind::Word;
  if (first == 0) return nullptr;
  for (const Operator& each : std::span(kOperators).subspan(first - 1)) {
    if (each.token == token.kind && each.isInfix() == infix && (!isWord || token.text == each.spelling)) return &each;
  }
  return nullptr;
}

}  // namespace fsmcheck::syntax
