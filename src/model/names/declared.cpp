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
    found_.push_back({nameOf(tokens_[at]), kind, tree_.placeOf(at), tree_.placeOf(itemOf(at)), scope, owner,
                      is(at + 1, TokenKind::Colon) || kind == Kind::Type ? typeAfter(at + 1) : ""});
    return found_.size() - 1;
  }

  Place from(uint32_t at, const TokenTree::Item& item) const {
    return tree_.placeOf(at).through(tree_.placeOf(item.end - 1));
  }
  Place restOfParent(uint32_t at) const {
    const uint32_t parent = itemOf(at).parent;
    return from(at, parent == TokenTree::kNoItem ? itemOf(at) : tree_.items[parent]);
  }

  /// The last name outside brackets, as `Vote` in `: list N of Vote?[Node]`.
  std::string typeAfter(uint32_t sign) const {
    std::string name;
    if (!is(sign, TokenKind::Colon, TokenKind::Is)) return name;
    int indices = 0, depth = 0;
    for (uint32_t at = sign + 1; at < itemOf(sign).end && depth >= 0; depth += nesting(at++)) {
      if (depth == 0 && is(at, TokenKind::Comma, TokenKind::Is, TokenKind::LeftBrace)) break;
      indices += static_cast<int>(is(at, TokenKind::LeftBracket)) - static_cast<int>(is(at, TokenKind::RightBracket));
      if (indices == 0 && isName(at)) name = nameOf(tokens_[at]);
    }
    return name;
  }

  /// The nearest token before `at`, and outside any brackets between them, that is a colon, an opening bracket or a
  /// word that binds names. Failing that, the first of the item.
  uint32_t headBefore(uint32_t at) const {
    for (int depth = 0; at > itemOf(at).first;) {
      depth -= nesting(--at);
      if (depth < 0 || (depth == 0 && (is(at, TokenKind::Colon) || binds(at)))) break;
    }
    return at;
  }
  bool binds(uint32_t at) const { return isKeyword(at, "all", "some", "count", "sum", "min", "max", "for"); }
  bool opensSet(uint32_t at) const {
    return is(at, TokenKind::LeftBrace) && tokens_[at].role != TokenTree::Role::Block;
  }

  /// The bracket that closes those around `at`, or the last token of the item. With `orColon`, a colon on the way.
  uint32_t endAround(uint32_t at, bool orColon = false) const {
    const uint32_t end = itemOf(at).end;
    for (int depth = 0; depth >= 0 && at + 1 < end && !(orColon && depth == 0 && is(at, TokenKind::Colon));)
      depth += nesting(++at);
    return at;
  }

  /// Where the name is known, if it is the variable of a family, a loop, a quantifier or a set's comprehension.
  std::optional<Place> scopeIfBound(uint32_t at) const {
    uint32_t last = at;
    while (is(last + 1, TokenKind::Comma) && isName(last + 2)) last += 2;
    if (at == itemOf(at).first || !is(last + 1, TokenKind::In)) return {};
    const auto onFrom = [&](uint32_t start) { return tree_.placeOf(start).through(tree_.placeOf(endAround(at))); };
    const uint32_t head = headBefore(at);
    if (binds(head) && (head + 1 == at || is(at - 1, TokenKind::Comma))) return onFrom(at);
    if (head + 1 != at || last != at) return {};
    if (is(head, TokenKind::LeftBracket) && head >= 2 && isKeyword(head - 2, "machine")) return from(at, itemOf(at));
    if (opensSet(head) && is(endAround(at, true), TokenKind::Colon)) return onFrom(at);
    if (!is(head, TokenKind::Colon)) return {};
    // `{value: x in s}`, unless it is `{y in t: x in s}`.
    const uint32_t brace = headBefore(head);
    return opensSet(brace) && !(isName(brace + 1) && is(brace + 2, TokenKind::In)) ? std::optional(onFrom(brace))
                                                                                   : std::nullopt;
  }

  void lookAt(uint32_t at) {
    if (const std::optional<Place> scope = scopeIfBound(at)) {
      add(at, Kind::Local, Declaration::kNoOwner, *scope);
      return;
    }
    if (open_.empty()) return;
    Open& open = open_.back();
    const Declarer& declarer = *open.declarer;
    const int depth = depth_ - open.depth;
    const bool followsComma = is(at - 1, TokenKind::Comma);
    const bool isParameter = (followsComma || is(at - 1, TokenKind::LeftParen)) && is(at + 1, TokenKind::Colon);
    if (at == open.keyword + 1 || (depth == 0 && followsComma && declarer.takesList)) {
      const bool isInMachine =
          declarer.kind != Kind::Local && open_.size() > 1 && open_.front().declarer->kind == Kind::Machine;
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

class ForeignFinder {
 public:
  ForeignFinder(std::span<const TokenTree> files, std::vector<Declaration>& found) : files_(files), found_(found) {}

  void addMachine(const syntax::Machine& machine) {
    // With `as`, the spec itself has declared the name.
    const auto alias = std::find_if(found_.begin(), found_.end(), [&](const Declaration& each) {
      return each.kind == Kind::Machine && each.name == machine.name.text;
    });
    const uint32_t owner = alias - found_.begin();
    if (alias != found_.end() || add(machine.name, Kind::Machine, Declaration::kNoOwner)) addBody(machine.body, owner);
  }

  void addBody(const syntax::Body& body, uint32_t owner) {
    addStates(body.states, owner);
    for (const syntax::Event& event : body.events) {
      if (event.added || !add(event.name, Kind::Event, owner)) continue;
      const uint32_t declared = found_.size() - 1;
      for (const syntax::Parameter& each : event.parameters) add(each.name, Kind::Parameter, declared);
    }
    for (const syntax::Name& output : body.outputs) add(output, Kind::Output, owner);
    for (const syntax::Variable& variable : body.variables) {
      if (!variable.added) add(variable.name, Kind::Variable, owner);
    }
  }

 private:
  using Kind = Declaration::Kind;

  void addStates(const std::vector<syntax::State>& states, uint32_t owner) {
    for (const syntax::State& state : states) {
      if (!state.added) add(state.name, Kind::State, owner);
      addStates(state.children, owner);
    }
  }

  /// False if it is not foreign.
  bool add(const syntax::Name& name, Kind kind, uint32_t owner) {
    const auto holds = [&](const TokenTree& file) { return file.source->path() == name.place.source->path(); };
    if (!name.place.source || std::any_of(files_.begin(), files_.end(), holds)) return false;
    found_.push_back({name.text, kind, name.place, name.place, {}, owner, {}, true});
    return true;
  }

  std::span<const TokenTree> files_;
  std::vector<Declaration>& found_;
};

}  // namespace

void addForeignDeclarations(std::span<const TokenTree> files, const syntax::File& linked,
                            std::vector<Declaration>& declarations) {
  ForeignFinder finder(files, declarations);
  finder.addBody(linked.body, Declaration::kNoOwner);
  for (const syntax::Machine& machine : linked.machines) finder.addMachine(machine);
}

void addDeclarations(const TokenTree& tree, std::vector<Declaration>& declarations) {
  DeclarationFinder(tree, declarations).find();
}

}  // namespace fsmcheck::model
