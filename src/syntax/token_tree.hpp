// A file as it is written, for the formatter and the editor: its tokens, items and comments, all in source order.
#pragma once

#include <cstdint>
#include <vector>

#include "base/source.hpp"
#include "syntax/lexer.hpp"

namespace fsmcheck::syntax {

/// The parser fills one in as it goes, so it is whole even where the file has errors.
struct TokenTree {
  static constexpr uint32_t kNoItem = UINT32_MAX;

  /// What the parser took a token for.
  enum class Role : uint8_t {
    Syntax,   // A keyword, a sign or a number.
    Name,     // Declared or used. It may be a word, a quoted name or a number.
    Block,    // A brace around items.
    Skipped,  // Passed over after an error.
  };

  struct Leaf : Token {
    Role role = Role::Syntax;
    uint32_t item = kNoItem;  // The innermost that holds it.
  };

  /// A declaration, a transition, a statement, or a line of a query.
  struct Item {
    uint32_t first = 0;  // Its tokens, up to `end`.
    uint32_t end = 0;
    uint32_t parent = kNoItem;
    bool isTransition = false;
  };

  struct Comment {
    Place place;
    uint32_t next = 0;  // The token after it.
  };

  const Source* source = nullptr;
  std::vector<Leaf> tokens;  // The last is the End.
  std::vector<Item> items;   // A parent stands before its children.
  std::vector<Comment> comments;

  Place placeOf(uint32_t token) const {
    return source->place(tokens[token].text.data() - source->text().data(), tokens[token].text.size());
  }
  Place placeOf(const Item& item) const { return placeOf(item.first).through(placeOf(item.end - 1)); }

  /// Adds a token, and the comments between it and the one before.
  void add(const Token& token, uint32_t item);
};

}  // namespace fsmcheck::syntax
