#include "model/names/declared.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace fsmcheck::model {
namespace {

using syntax::TokenKind;
using syntax::TokenTree;

struct Declarer {
  std::string_view keyword;
  Declaration::Kind kind;
  bool takesList = false;
  std::optional<Declaration::Kind> inBraces = {};  // What its braces list, if they hold no items of their own.
};

const Declarer* declarerOf(const TokenTree::Leaf& token) {
  using enum Declaration::Kind;
  // clang-format off
  static constexpr std::array<Declarer, 23> kDeclarers = {{
      {"machine", Machine}, {"const", Constant, true}, {"var", Variable, true}, {"clock", Variable, true},
      {"events", Event, true}, {"outputs", Output, true},
      {"states", State, true}, {"state", State, true}, {"parallel", State, true}, {"final", State, true},
      {"history", State}, {"def", Definition}, {"action", Definition}, {"let", Local},
      {"type", Type}, {"enum", Type, false, Member}, {"record", Type, false, Field}, {"channel", Channel, false, Event},
      {"run", Query}, {"reach", Query}, {"check", Query}, {"equiv", Query}, {"as", Machine},
  }};
  // clang-format on
  if (token.role != TokenTree::Role::Syntax) return nullptr;
  const auto* found = std::find_if(kDeclarers.begin(), kDeclarers.end(),
                                   [&](const Declarer& each) { return token.isWord(each.keyword); });
  return found == kDeclarers.end() ? nullptr : found;
}

class DeclarationFinder {
 public:
  DeclarationFinder(const TokenTree& tree, std::vector<Declaration>& found)
      : tree_(tree), tokens_(tree.tokens), found_(found) {}

  void find() {
    for (uint32_t at = 0; at + 1 < tokens_.size(); ++at) {
      const uint32_t item = tokens_[at].item;
      if (item == TokenTree::kNoItem) continue;
      while (!open_.empty() && tree_.items[open_.back().item].end <= at) open_.pop_back();
      if (const Declarer* declarer = declarerOf(tokens_[at]); declarer && startsDeclaration(at))
        open_.push_back({item, declarer, at, depth_});
      if (isName(at)) lookAt(at);
      depth_ += nesting(at);
    }
  }

 private:
  using Kind = Declaration::Kind;

  struct Open {
    uint32_t item = 0;
    const Declarer* declarer = nullptr;
    uint32_t keyword = 0;
    int depth = 0;
    uint32_t last = Declaration::kNoOwner;      // What it has declared last, and
    uint32_t lastPart = Declaration::kNoOwner;  // the last of what its braces list.
  };

  bool is(uint32_t at, auto... kinds) const { return ((tokens_[at].kind == kinds) || ...); }
  bool isName(uint32_t at) const { return tokens_[at].role == TokenTree::Role::Name; }
  bool isKeyword(uint32_t at, auto... words) const { return !isName(at) && (tokens_[at].isWord(words) || ...); }
  int nesting(uint32_t at) const {
    return static_cast<int>(is(at, TokenKind::LeftParen, TokenKind::LeftBracket, TokenKind::LeftBrace)) -
           static_cast<int>(is(at, TokenKind::RightParen, TokenKind::RightBracket, TokenKind::RightBrace));
  }
  const TokenTree::Item& itemOf(uint32_t at) const { return tree_.items[tokens_[at].item]; }

  /// `state X` in a formula declares nothing.
  bool startsDeclaration(uint32_t at) const {
    const uint32_t first = itemOf(at).first;
    if (tokens_[at].isWord("as")) return isKeyword(first, "import");
    const bool isInQuery = !open_.empty() && open_.back().declarer->kind == Kind::Query;
    return !isInQuery && (at == first || (at == first + 1 && isKeyword(first, "internal", "deep")));
  }

  uint32_t add(uint32_t at, Kind kind, uint32_t owner, Place scope = {}) {
    found_.push_back({nameOf(tokens_[at]), kind, tree_.placeOf(at), tree_.placeOf(itemOf(at)), scope, owner});
    return found_.size() - 1;
  }

  Place from(uint32_t at, const TokenTree::Item& item) const {
    return tree_.placeOf(at).through(tree_.placeOf(item.end - 1));
  }
  Place restOfParent(uint32_t at) const {
    const uint32_t parent = itemOf(at).parent;
    return from(at, parent == TokenTree::kNoItem ? itemOf(at) : tree_.items[parent]);
  }

  /// Whether the name is the variable of a family, a loop, a quantifier or a set's comprehension.
  bool isBound(uint32_t at) const {
    uint32_t first = at, last = at;
    while (first >= 2 && is(first - 1, TokenKind::Comma) && isName(first - 2)) first -= 2;
    while (is(last + 1, TokenKind::Comma) && isName(last + 2)) last += 2;
    if (first == 0 || !is(last + 1, TokenKind::In)) return false;
    if (isKeyword(first - 1, "all", "some", "count", "sum", "min", "max", "for")) return true;
    if (is(first - 1, TokenKind::LeftBracket)) return first >= 3 && isKeyword(first - 3, "machine");
    return is(first - 1, TokenKind::LeftBrace) && tokens_[first - 1].role != TokenTree::Role::Block;
  }

  /// To the end of the item, or of the brackets around it.
  Place scopeOfBound(uint32_t at) const {
    if (isKeyword(itemOf(at).first, "machine")) return from(at, itemOf(at));
    uint32_t end = at;
    for (int depth = 0; depth >= 0 && end + 1 < itemOf(at).end;) depth += nesting(++end);
    return tree_.placeOf(at).through(tree_.placeOf(end));
  }

  void lookAt(uint32_t at) {
    if (isBound(at)) {
      add(at, Kind::Local, Declaration::kNoOwner, scopeOfBound(at));
      return;
    }
    if (open_.empty()) return;
    Open& open = open_.back();
    const Declarer& declarer = *open.declarer;
    const int depth = depth_ - open.depth;
    const bool followsComma = is(at - 1, TokenKind::Comma);
    const bool isParameter = (followsComma || is(at - 1, TokenKind::LeftParen)) && is(at + 1, TokenKind::Colon);
    if (at == open.keyword + 1 || (depth == 0 && followsComma && declarer.takesList)) {
      const bool isInMachine = open_.size() > 1 && open_.front().declarer->kind == Kind::Machine;
      open.last = add(at, declarer.kind, isInMachine ? open_.front().last : Declaration::kNoOwner,
                      declarer.kind == Kind::Local ? restOfParent(at) : Place());
    } else if (declarer.inBraces && depth == 1 && isPart(at)) {
      open.lastPart = add(at, *declarer.inBraces, open.last);
    } else if (isParameter && (declarer.kind == Kind::Event || declarer.kind == Kind::Channel)) {
      add(at, Kind::Parameter, declarer.kind == Kind::Event ? open.last : open.lastPart);
    } else if (declarer.kind == Kind::Definition && isInList(open.keyword + 2, at)) {
      add(at, Kind::Local, Declaration::kNoOwner, from(at, tree_.items[open.item]));
    }
  }

  bool isPart(uint32_t at) const {
    return is(at - 1, TokenKind::LeftBrace, TokenKind::Comma, TokenKind::Semicolon) || tokens_[at].startsLine;
  }

  /// Whether only names and commas stand between that parenthesis and the name.
  bool isInList(uint32_t parenthesis, uint32_t at) const {
    while (at > parenthesis && (isName(at) || is(at, TokenKind::Comma))) --at;
    return at == parenthesis && is(at, TokenKind::LeftParen);
  }

  const TokenTree& tree_;
  const std::vector<TokenTree::Leaf>& tokens_;
  std::vector<Declaration>& found_;
  std::vector<Open> open_;  // The declarations that the current token lies in.
  int depth_ = 0;           // Of brackets and braces.
};

}  // namespace

void addDeclarations(const TokenTree& tree, std::vector<Declaration>& declarations) {
  DeclarationFinder(tree, declarations).find();
}

}  // namespace fsmcheck::model
