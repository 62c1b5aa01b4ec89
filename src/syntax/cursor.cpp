#include "syntax/cursor.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

namespace fsmcheck::syntax {
namespace {

using Kind = TokenKind;

/// What people who know another notation probably meant by a character that this one lacks.
std::string strayHint(std::string_view text) {
  constexpr auto kMeant = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"#", "//"},
      {"~>", "leadsto"},
      {"↝", "leadsto"},
      {"<>", "eventually' or '!="},
      {"◇", "eventually"},
      {"□", "always"},
      {"**", "pow(a, b)"},
      {"/\\", "and"},
      {"\\/", "or"},
      {"\\", "x in s', 'all x in s: c', 's + t' or 's - t"},
      {"∈", "in"},
      {"∀", "all x in s: c"},
      {"∃", "some x in s: c"},
      {"∪", "+"},
      {"∩", "&"},
      {"⊆", "<="},
      {"~", "not"},
      {"¬", "not"},
      {"∧", "and"},
      {"∨", "or"},
      {"≤", "<="},
      {"≥", ">="},
      {"≠", "!="},
      {"⇒", "implies"},
      {"“", "\""},
      {"”", "\""},
  });
  for (const auto& [written, meant] : kMeant) {
    if (text == written) return fmt::format("write '{}'", meant);
  }
  return "a name that holds it needs double quotes";
}

}  // namespace

Cursor::Cursor(Place text, Diagnostics& diagnostics, TokenTree* written)
    : source_(*text.source), diagnostics_(diagnostics), written_(written), lexer_(text.text()), token_(lexer_.next()) {}

Token Cursor::peek(int ahead) const {
  Lexer lexer = lexer_;
  while (--ahead > 0) lexer.next();
  return lexer.next();
}

bool Cursor::continues(const Token& token) const {
  if (!token.startsLine || brackets_ > 0) return true;
  switch (token.kind) {
    case Kind::Arrow:
    case Kind::And:
    case Kind::Or:
    case Kind::Implies:
    case Kind::Iff:
    case Kind::Until:
    case Kind::Since:
    case Kind::Then:
    case Kind::Else: return true;
    default: return false;
  }
}

void Cursor::advance() {
  switch (token_.kind) {
    case Kind::LeftParen:
    case Kind::LeftBracket: ++brackets_; break;
    case Kind::RightParen:
    case Kind::RightBracket: --brackets_; break;
    case Kind::LeftBrace: ++braces_; break;
    case Kind::RightBrace: --braces_; break;
    default: break;
  }
  if (written_) written_->add(token_, item_);
  takenEnd_ = place().offset + token_.text.size();
  token_ = lexer_.next();
}

void Cursor::setRole(TokenTree::Role role) {
  if (written_) written_->tokens.back().role = role;
}

void Cursor::markTransition() {
  if (written_) written_->items[item_].isTransition = true;
}

bool Cursor::accept(Kind kind) {
  if (!at(kind)) return false;
  advance();
  return true;
}

bool Cursor::acceptWord(std::string_view word) { return token_.isWord(word) && accept(Kind::Word); }

void Cursor::expect(Kind kind, std::string_view expected) {
  if (!accept(kind)) unexpected(expected);
}

Name Cursor::name(std::string_view expected) {
  if (token_.isReserved() && !token_.startsLine) {
    abandon(place(), fmt::format("'{}' is a reserved word", token_.text),
            fmt::format("to use it as a name, write \"{}\"", token_.text));
  }
  if (!token_.isName()) unexpected(expected);
  Name name{at(Kind::Word) ? std::string(token_.text) : unquote(token_.text), place()};
  advance();
  setRole(TokenTree::Role::Name);
  return name;
}

Name Cursor::label(std::string_view expected) {
  if (!at(Kind::Number) && !(at(Kind::Minus) && peek().kind == Kind::Number)) return name(expected);
  const Place start = place();
  std::string text = accept(Kind::Minus) ? "-" : "";
  if (token_.text.find('.') != std::string_view::npos) unexpected(expected, "put the name in double quotes");
  text += token_.text;
  advance();
  setRole(TokenTree::Role::Name);
  return {std::move(text), since(start)};
}

Name Cursor::qualifiedLabel(std::string_view expected) {
  Name whole = label(expected);
  while (accept(Kind::Dot)) {
    whole.text += "." + label("a name after '.'").text;
    whole.place = since(whole.place);
  }
  return whole;
}

void Cursor::report(Place place, std::string message, std::string hint) {
  diagnostics_.error(place, std::move(message), std::move(hint));
}

void Cursor::abandon(Place place, std::string message, std::string hint) {
  report(place, std::move(message), std::move(hint));
  throw Abandoned{};
}

void Cursor::unexpected(std::string_view expected, std::string hint) {
  switch (token_.kind) {
    case Kind::Stray:
      if (static_cast<unsigned char>(token_.text.front()) < ' ') {
        abandon(place(), "unexpected control character", "save the file as UTF-8 text");
      }
      abandon(
          place(), fmt::format("unexpected character '{}'", token_.text),
          token_.text == "#" && peek().isWord("define") ? "write 'const N = 3', or a 'def'" : strayHint(token_.text));
    case Kind::Question:
      if (!hint.empty()) break;
      abandon(place(), "unexpected character '?'", "write 'if c then a else b'");
    case Kind::BadEncoding: abandon(place(), "this text is not UTF-8", "save the file as UTF-8 text");
    case Kind::OpenQuote: abandon(place(), "this quoted name is not closed", "add '\"' before the end of the line");
    case Kind::OpenComment: abandon(source_.place(place().offset, 2), "this comment is not closed", "add '*/'");
    default: break;
  }
  if (at(Kind::End) || (token_.startsLine && takenEnd_ > itemStart_)) {
    abandon(source_.place(takenEnd_), fmt::format("expected {} at the end of the line", expected), std::move(hint));
  }
  abandon(place(), fmt::format("expected {}, found '{}'", expected, token_.text), std::move(hint));
}

void Cursor::tooDeep(Place place) {
  abandon(place, fmt::format("this is nested more than {} levels deep", kMaxNesting), "name its parts with 'def'");
}

void Cursor::items(absl::FunctionRef<void()> item) {
  itemsUntil(Kind::End, item);
  if (written_) written_->add(token_, item_);
}

void Cursor::block(absl::FunctionRef<void()> item) {
  const Level level(*this);
  const Place opening = place();
  expect(Kind::LeftBrace, "'{'");
  setRole(TokenTree::Role::Block);
  itemsUntil(Kind::RightBrace, item);
  if (accept(Kind::RightBrace)) return setRole(TokenTree::Role::Block);
  if (!std::exchange(skippedToEnd_, true)) report(opening, "this '{' is not closed", "add '}'");
}

void Cursor::itemsUntil(Kind closer, absl::FunctionRef<void()> item) {
  while (!at(closer) && !at(Kind::End)) {
    if (accept(Kind::Semicolon)) continue;
    if (!written_) {
      itemOrSkip(closer, item);
      continue;
    }
    const uint32_t parent = std::exchange(item_, written_->items.size());
    written_->items.push_back({static_cast<uint32_t>(written_->tokens.size()), 0, parent});
    itemOrSkip(closer, item);
    written_->items[std::exchange(item_, parent)].end = written_->tokens.size();
  }
}

void Cursor::itemOrSkip(Kind closer, absl::FunctionRef<void()> item) {
  const int braces = braces_;
  const uint32_t start = itemStart_ = place().offset;
  try {
    item();
    const bool ended = token_.startsLine || at(closer) || at(Kind::End) || at(Kind::Semicolon);
    if (!ended && source_.text()[takenEnd_ - 1] != '}') unexpected("the end of the line", leftoverHint());
  } catch (const Abandoned&) {
    skipItem(start, braces);
  }
}

std::string Cursor::leftoverHint() const {
  if (at(Kind::Is)) return "write '==' to compare";
  if (at(Kind::Arrow)) return "in a formula, write 'implies'";
  if (token_.isWord("union") || token_.isWord("intersect")) return "write '+' for a union and '&' for an intersection";
  const bool touches = place().offset == takenEnd_;
  if (touches && (at(Kind::Minus) || at(Kind::Dot) || at(Kind::Word))) return "put such a name in double quotes";
  return token_.isName() ? "is a ',' or an operator missing before it?" : "";
}

/// Skips to where the next item starts among the braces that were open at this one's start.
void Cursor::skipItem(uint32_t start, int braces) {
  for (; !at(Kind::End); advance(), setRole(TokenTree::Role::Skipped)) {
    skippedToEnd_ = skippedToEnd_ || at(Kind::OpenComment);
    if (braces_ > braces || place().offset == start) continue;
    // A line that starts inside an open bracket is either more of this item, or follows a bracket left unclosed.
    if (at(Kind::RightBrace) || at(Kind::Semicolon)) break;
    if (token_.startsLine && (brackets_ > 0 ? !closesBracket() : !continues(token_))) break;
  }
  skippedToEnd_ = skippedToEnd_ || (at(Kind::End) && braces_ > braces);
  brackets_ = 0;
  braces_ = braces;
}

/// Whether the innermost open bracket is closed a little further on.
bool Cursor::closesBracket() const {
  constexpr int kLookAhead = 200;
  Lexer lexer = lexer_;
  Token token = token_;
  for (int open = 1, seen = 0; seen < kLookAhead; ++seen, token = lexer.next()) {
    if (token.kind == Kind::LeftParen || token.kind == Kind::LeftBracket) ++open;
    if ((token.kind == Kind::RightParen || token.kind == Kind::RightBracket) && --open == 0) return true;
  }
  return false;
}

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ >= kMaxNesting) cursor.tooDeep(cursor.place());
  ++cursor.depth_;
}

}  // namespace fsmcheck::syntax
