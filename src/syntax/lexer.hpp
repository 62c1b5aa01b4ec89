// Splits .fsm text into tokens, one at a time, so that a large table is never held as tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fsmcheck::syntax {

enum class TokenKind : uint8_t {
  End,
  Word,  // A name, or a word that is a keyword only where its construct fits.
  Quoted,
  Number,

  // Text that is no token.
  Stray,
  BadEncoding,
  OpenQuote,
  OpenComment,

  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  LeftBrace,
  RightBrace,
  Comma,
  Semicolon,
  Colon,
  Dot,
  DotDot,
  Prime,
  Arrow,
  Assign,  // :=
  Is,      // =
  Plus,
  Minus,
  Star,
  Slash,
  Percent,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Ampersand,
  Bar,
  Caret,
  ShiftLeft,
  ShiftRight,
  Question,

  // The reserved words stand last. The first four have a spelling in symbols too.
  And,
  Or,
  Not,
  Implies,
  Iff,
  Always,
  Eventually,
  Until,
  Since,
  If,
  Then,
  Else,
  Any,
  In,
  Div,
  True,
  False,
  Terminal,
  Deadlock,
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  std::string_view text;

  bool isName() const { return kind == TokenKind::Word || kind == TokenKind::Quoted; }
  bool isWord(std::string_view word) const { return kind == TokenKind::Word && text == word; }
  bool isReserved() const { return kind >= TokenKind::And && text.front() >= 'a' && text.front() <= 'z'; }
};

/// A copy looks ahead without disturbing the original.
class Lexer {
 public:
  /// `text` is the whole of a std::string, or a part of one that ends where a token does.
  explicit Lexer(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  Token next();

 private:
  bool skipBlanks();
  TokenKind word();
  TokenKind number();
  TokenKind quoted();
  TokenKind symbol();

  const char* at_;
  const char* end_;  // No scan tests it: each stops at the end of its token, or at the string's closing NUL.
};

/// The name that a Quoted token spells.
std::string unquote(std::string_view quoted);
std::string quote(std::string_view name);

}  // namespace fsmcheck::syntax
