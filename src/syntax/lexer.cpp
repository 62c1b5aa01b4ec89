#include "syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace fsmcheck::syntax {
namespace {

using Kind = TokenKind;

constexpr std::array<std::string_view, 19> kReserved = {
    "and",  "or",   "not", "implies", "iff", "always", "eventually", "until",    "since",   "if",
    "then", "else", "any", "in",      "div", "true",   "false",      "terminal", "deadlock"};
static_assert(kReserved.size() == static_cast<size_t>(Kind::Deadlock) - static_cast<size_t>(Kind::And) + 1);

constexpr std::string_view kEscaped = "\"\\\n\r\t";
constexpr std::string_view kEscapeLetters = "\"\\nrt";

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLower(char c) { return c >= 'a' && c <= 'z'; }
bool isAsciiLetter(char c) { return isLower(static_cast<char>(c | 0x20)) || c == '_'; }
bool isAscii(char c) { return (c & 0x80) == 0; }

/// A character beyond ASCII. Its length is 0 if the bytes are not UTF-8.
struct Wide {
  char32_t code = 0;
  int length = 0;

  explicit Wide(const char* at) {
    const int bytes = __builtin_clz(~(static_cast<unsigned>(static_cast<unsigned char>(*at)) << 24));
    if (bytes < 2 || bytes > 4) return;
    code = *at & (0x7F >> bytes);
    for (int i = 1; i < bytes; ++i) {
      if ((at[i] & 0xC0) != 0x80) return;
      code = code << 6 | (at[i] & 0x3F);
    }
    constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
    if (code >= kLeast[bytes] && code <= 0x10FFFF && !within(0xD800, 0xDFFF)) length = bytes;
  }

  bool within(char32_t low, char32_t high) const { return code >= low && code <= high; }
  bool isSpace() const {
    return length > 0 && (code == 0xA0 || within(0x2000, 0x200B) || code == 0x202F || code == 0x3000 || code == 0xFEFF);
  }
  /// Anything but spaces, punctuation, arrows and mathematical signs.
  bool isLetter() const {
    return length > 0 && !isSpace() && code != U'¬' && code != U'×' && code != U'÷' && !within(0x2010, 0x206F) &&
           !within(0x2190, 0x2BFF);
  }
};

}  // namespace

Token Lexer::next() {
  const bool startsLine = at_ != end_ && skipBlanks();
  const char* start = at_;
  Kind kind = Kind::End;
  if (at_ != end_) {
    if (isAsciiLetter(*at_) || (!isAscii(*at_) && Wide(at_).isLetter())) {
      kind = word();
    } else if (isDigit(*at_)) {
      kind = number();
    } else {
      kind = *at_ == '"' ? quoted() : symbol();
    }
  }
  return {kind, startsLine, {start, static_cast<size_t>(at_ - start)}};
}

/// Skips spaces and comments, and says whether a line ended among them.
bool Lexer::skipBlanks() {
  bool newLine = false;
  for (;;) {
    const char c = *at_;
    if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (c == '\n') {
      newLine = true;
      ++at_;
    } else if (c == '/' && at_[1] == '/') {
      at_ = std::find(at_, end_, '\n');
    } else if (c == '/' && at_[1] == '*') {
      const std::string_view rest(at_, end_ - at_);
      const size_t close = rest.find("*/", 2);
      if (close == std::string_view::npos) return newLine;
      newLine = newLine || rest.substr(0, close).find('\n') != std::string_view::npos;
      at_ += close + 2;
    } else if (!isAscii(c) && Wide(at_).isSpace()) {
      at_ += Wide(at_).length;
    } else {
      return newLine;
    }
  }
}

Kind Lexer::word() {
  const char* start = at_;
  while (isLower(*at_)) ++at_;
  const char* endOfLower = at_;
  for (;;) {
    while (isAsciiLetter(*at_) || isDigit(*at_)) ++at_;
    if (isAscii(*at_) || !Wide(at_).isLetter()) break;
    at_ += Wide(at_).length;
  }
  if (at_ != endOfLower) return Kind::Word;
  const auto* found = std::find(kReserved.begin(), kReserved.end(), std::string_view(start, at_ - start));
  if (found == kReserved.end()) return Kind::Word;
  return static_cast<Kind>(static_cast<int>(Kind::And) + (found - kReserved.begin()));
}

Kind Lexer::number() {
  const auto isHex = [](char c) { return isDigit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); };
  const auto isBit = [](char c) { return c == '0' || c == '1'; };
  if (at_[0] == '0' && ((at_[1] == 'x' && isHex(at_[2])) || (at_[1] == 'b' && isBit(at_[2])))) {
    const bool hex = at_[1] == 'x';
    for (at_ += 2; hex ? isHex(*at_) : isBit(*at_);) ++at_;
    return Kind::Number;
  }
  while (isDigit(*at_)) ++at_;
  if (*at_ == '.' && isDigit(at_[1])) {
    ++at_;
    while (isDigit(*at_)) ++at_;
  }
  return Kind::Number;
}

Kind Lexer::quoted() {
  Kind kind = Kind::Quoted;
  for (++at_; *at_ != '"'; ++at_) {
    if (at_ == end_ || *at_ == '\n') return Kind::OpenQuote;
    if (*at_ == '\\' && (at_[1] == '"' || at_[1] == '\\')) ++at_;
    if (isAscii(*at_)) continue;
    const int length = Wide(at_).length;
    if (length == 0) kind = Kind::BadEncoding;
    at_ += std::max(length - 1, 0);
  }
  ++at_;
  return kind;
}

Kind Lexer::symbol() {
  if (!isAscii(*at_)) {
    const Wide wide(at_);
    at_ += std::max(wide.length, 1);
    if (wide.length == 0) return Kind::BadEncoding;
    return wide.code == U'→' ? Kind::Arrow : Kind::Stray;
  }
  const auto then = [&](char second, Kind pair, Kind single) {
    if (*at_ != second) return single;
    ++at_;
    return pair;
  };
  switch (*at_++) {
    case '(': return Kind::LeftParen;
    case ')': return Kind::RightParen;
    case '[': return Kind::LeftBracket;
    case ']': return Kind::RightBracket;
    case '{': return Kind::LeftBrace;
    case '}': return Kind::RightBrace;
    case ',': return Kind::Comma;
    case ';': return Kind::Semicolon;
    case '\'': return Kind::Prime;
    case '+': return Kind::Plus;
    case '*': return then('*', Kind::Stray, Kind::Star);
    case '^': return Kind::Caret;
    case '?': return Kind::Question;
    case '~': return then('>', Kind::Stray, Kind::Stray);
    case '\\': return then('/', Kind::Stray, Kind::Stray);
    case '%': return Kind::Percent;
    case ':': return then('=', Kind::Assign, Kind::Colon);
    case '.': return then('.', Kind::DotDot, Kind::Dot);
    case '-': return then('>', Kind::Arrow, Kind::Minus);
    case '!': return then('=', Kind::NotEqual, Kind::Not);
    case '<':
      if (*at_ == '>') return then('>', Kind::Stray, Kind::Less);
      return *at_ == '<' ? then('<', Kind::ShiftLeft, Kind::Less) : then('=', Kind::LessEqual, Kind::Less);
    case '>':
      return *at_ == '>' ? then('>', Kind::ShiftRight, Kind::Greater) : then('=', Kind::GreaterEqual, Kind::Greater);
    case '&': return then('&', Kind::And, Kind::Ampersand);
    case '|': return then('|', Kind::Or, Kind::Bar);
    case '=': return *at_ == '>' ? then('>', Kind::Implies, Kind::Is) : then('=', Kind::Equal, Kind::Is);
    case '/':
      if (*at_ != '*') return then('\\', Kind::Stray, Kind::Slash);
      at_ = end_;
      return Kind::OpenComment;
    default: return Kind::Stray;
  }
}

std::string unquote(std::string_view quoted) {
  std::string name;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    const size_t escape = quoted[i] == '\\' ? kEscapeLetters.find(quoted[i + 1]) : std::string_view::npos;
    if (escape == std::string_view::npos) {
      name += quoted[i];
    } else {
      name += kEscaped[escape];
      ++i;
    }
  }
  return name;
}

std::string quote(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) {
    const size_t escape = kEscaped.find(c);
    if (escape != std::string_view::npos) quoted += '\\';
    quoted += escape == std::string_view::npos ? c : kEscapeLetters[escape];
  }
  return quoted + '"';
}

}  // namespace fsmcheck::syntax
