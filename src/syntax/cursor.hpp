// The parser's position among the tokens: where lines end, what was expected, and how to go on after an error.
#pragma once

#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

#include "base/diagnostics.hpp"
#include "syntax/expression.hpp"
#include "syntax/token_tree.hpp"

namespace fsmcheck::syntax {

/// How deep expressions and blocks may nest. Every pass over a tree recurses, and relies on this.
constexpr int kMaxNesting = 256;

class Cursor {
 public:
  /// `text` is a whole source, or ends where a token does. Every token that is taken goes into `written`, if any.
  Cursor(Place text, Diagnostics& diagnostics, TokenTree* written = nullptr);

  const Token& token() const { return token_; }
  Token peek(int ahead = 1) const;
  /// A lexer that gives the tokens after this one.
  Lexer rest() const { return lexer_; }
  Place place() const { return source_.place(token_.text.data() - source_.text().data(), token_.text.size()); }
  /// From `start` to the end of the last token taken.
  Place since(Place start) const { return source_.place(start.offset, takenEnd_ - start.offset); }
  /// Whether the last token taken ends where `earlier` does.
  bool follows(Place earlier) const { return takenEnd_ == earlier.offset + earlier.length; }

  bool at(TokenKind kind) const { return token_.kind == kind; }
  /// Whether `token` belongs to what came before it, rather than starting a new line's item.
  bool continues(const Token& token) const;
  bool atOnLine(TokenKind kind) const { return at(kind) && continues(token_); }
  /// Reads on as if within brackets.
  void joinLines() { ++brackets_; }
  void splitLines() { --brackets_; }

  void advance();
  bool accept(TokenKind kind);
  bool acceptWord(std::string_view word);
  /// `expected` completes "expected ...", here and below.
  void expect(TokenKind kind, std::string_view expected);
  Name name(std::string_view expected);
  /// The name of a state, an event or an output, which may be an integer.
  Name label(std::string_view expected);
  /// A label that may have its machine's name before it, as in `Door.OPEN`. The dot is part of the result.
  Name qualifiedLabel(std::string_view expected);

  /// Records an error and goes on.
  void report(Place place, std::string message, std::string hint = {});
  /// Records an error and gives up the current item.
  [[noreturn]] void abandon(Place place, std::string message, std::string hint = {});
  [[noreturn]] void unexpected(std::string_view expected, std::string hint = {});
  [[noreturn]] void tooDeep(Place place);

  /// Reads items, each ended by a line or `;`, to the end of the text. One that is abandoned is skipped.
  void items(absl::FunctionRef<void()> item);
  /// The same between braces.
  void block(absl::FunctionRef<void()> item);

  /// Says what the current item is.
  void markTransition();

  /// One level of nesting, for as long as it lives.
  class Level {
   public:
    explicit Level(Cursor& cursor);
    ~Level() { --cursor_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Cursor& cursor_;
  };

 private:
  struct Abandoned {};
  void itemsUntil(TokenKind closer, absl::FunctionRef<void()> item);
  void itemOrSkip(TokenKind closer, absl::FunctionRef<void()> item);
  /// Of the last token taken.
  void setRole(TokenTree::Role role);
  std::string leftoverHint() const;
  void skipItem(uint32_t start, int braces);
  bool closesBracket() const;

  const Source& source_;
  Diagnostics& diagnostics_;
  TokenTree* written_;
  uint32_t item_ = TokenTree::kNoItem;
  Lexer lexer_;
  Token token_;
  uint32_t takenEnd_ = 0;
  uint32_t itemStart_ = 0;
  int brackets_ = 0;  // Open `(` and `[`, inside which lines do not end.
  int braces_ = 0;
  int depth_ = 0;
  bool skippedToEnd_ = false;  // An error has already explained why the text ends too soon.
};

}  // namespace fsmcheck::syntax
