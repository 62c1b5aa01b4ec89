#include "tools/format/spacing.hpp"

#include <optional>
#include <string>

#include <absl/container/flat_hash_map.h>

namespace fsmcheck::format {
namespace {

using syntax::TokenKind;
using syntax::TokenTree;

class Spacing {
 public:
  explicit Spacing(const TokenTree& tree) : tree_(tree), tokens_(tree.tokens), partners_(tokens_.size()) {
    std::vector<uint32_t> open;
    for (uint32_t at = 0; at < tokens_.size(); ++at) {
      if (closes(at)) {
        partners_[at] = open.back();
        partners_[open.back()] = at;
        open.pop_back();
      }
      isOutermost_.push_back(open.empty() || tokens_[open.back()].role == TokenTree::Role::Block);
      if (opens(at)) open.push_back(at);
      if (isOutermost_[at] && isName(at) && tokens_[tree.items[tokens_[at].item].first].isWord("events"))
        isIndexedEvent_[tokens_[at].text] = is(at + 1, TokenKind::LeftBracket);
    }
  }

  std::vector<bool> spaces() const {
    std::vector<bool> spaces(tokens_.size());
    for (uint32_t at = 1; at < tokens_.size(); ++at) spaces[at] = wantsSpace(at);
    for (uint32_t at = 1; at < tokens_.size(); ++at) {
      if (is(at, TokenKind::DotDot)) tightenRange(at, spaces);
    }
    for (uint32_t at = 1; at + 1 < tokens_.size(); ++at) spaces[at] = spaces[at] || wouldMerge(at);
    return spaces;
  }

 private:
  bool is(uint32_t at, auto... kinds) const { return ((tokens_[at].kind == kinds) || ...); }
  bool isName(uint32_t at) const { return tokens_[at].role == TokenTree::Role::Name; }
  bool opens(uint32_t at) const { return is(at, TokenKind::LeftParen, TokenKind::LeftBracket, TokenKind::LeftBrace); }
  bool closes(uint32_t at) const {
    return is(at, TokenKind::RightParen, TokenKind::RightBracket, TokenKind::RightBrace);
  }
  bool touches(uint32_t at) const { return tokens_[at - 1].text.end() == tokens_[at].text.begin(); }
  bool isArithmetic(uint32_t at) const {
    return is(at, TokenKind::Plus, TokenKind::Minus, TokenKind::Star, TokenKind::Slash, TokenKind::Percent);
  }
  /// Whether it is one of a transition's own signs or names, outside its brackets and its action.
  bool isInRow(uint32_t at) const {
    return isOutermost_[at] && tokens_[at].item != TokenTree::kNoItem && tree_.items[tokens_[at].item].isTransition;
  }
  bool endsOperand(uint32_t at) const {
    return isName(at) || (closes(at) && tokens_[at].role != TokenTree::Role::Block) || tokens_[at].text == "?" ||
           is(at, TokenKind::Number, TokenKind::Prime, TokenKind::True, TokenKind::False, TokenKind::Terminal,
              TokenKind::Deadlock);
  }
  bool isUnary(uint32_t at) const {
    if (tokens_[at].text == "!") return true;
    return is(at, TokenKind::Minus) &&
           (at == 0 || isInRow(at) || !endsOperand(at - 1) || (isName(at + 1) && is(at + 1, TokenKind::Number)));
  }
  /// Braces hold their contents close where they are a value, and not around a declaration's body.
  bool isPadded(uint32_t brace) const {
    return tokens_[brace].role == TokenTree::Role::Block || endsOperand(brace - 1) || is(brace - 1, TokenKind::Word);
  }

  bool wantsSpace(uint32_t at) const {
    const uint32_t before = at - 1;
    if (is(before, TokenKind::LeftBrace)) return isPadded(before) && partners_[before] != at;
    if (is(at, TokenKind::RightBrace)) return isPadded(partners_[at]);
    if (opens(before) || isUnary(before) || is(before, TokenKind::Dot, TokenKind::DotDot)) return false;
    if (is(at, TokenKind::Dot)) return is(before, TokenKind::Number) && !touches(at);  // `0 .5` is not `0.5`.
    if (closes(at) || tokens_[at].text == "?") return false;
    if (is(at, TokenKind::Comma, TokenKind::Semicolon, TokenKind::Colon, TokenKind::DotDot, TokenKind::Prime))
      return false;
    if (is(at, TokenKind::LeftBracket) && isInRow(at)) return isGuard(at).value_or(!touches(at));
    if (is(at, TokenKind::LeftBracket) && is(before, TokenKind::Word) && !isName(before)) {
      return !(tokens_[before].isWord("bool") || tokens_[before].isWord("int") || tokens_[before].isWord("real"));
    }
    // After a keyword, a space may be what tells an operator from a call.
    if (is(at, TokenKind::LeftParen) && is(before, TokenKind::Word) && !isName(before)) return !touches(at);
    return !(is(at, TokenKind::LeftParen, TokenKind::LeftBracket) && endsOperand(before));
  }

  /// Brackets in a row are its guard or an event's index. For an imported event only the author knows which.
  std::optional<bool> isGuard(uint32_t bracket) const {
    const uint32_t after = partners_[bracket] + 1;
    if (is(after, TokenKind::LeftBracket, TokenKind::LeftParen, TokenKind::Comma, TokenKind::Dot)) return false;
    if (bracket < 2 || !isName(bracket - 1) || !is(bracket - 2, TokenKind::Plus, TokenKind::Comma, TokenKind::Dot))
      return true;
    const auto event = isIndexedEvent_.find(tokens_[bracket - 1].text);
    if (event == isIndexedEvent_.end()) return std::nullopt;
    return !event->second;
  }

  /// The ends of a range are written close, as in `0..N-1`.
  void tightenRange(uint32_t dots, std::vector<bool>& spaces) const {
    for (const int way : {-1, 1}) {
      for (uint32_t at = dots + way; at > 0 && tokens_[at].item == tokens_[dots].item; at += way) {
        if (way > 0 ? opens(at) && !is(at, TokenKind::LeftBrace) : closes(at)) {
          at = partners_[at];
        } else if (isArithmetic(at) && !isInRow(at) && !isUnary(at)) {
          spaces[at] = spaces[at + 1] = false;
        } else if (!isName(at) && !is(at, TokenKind::Number, TokenKind::Dot)) {
          break;
        }
      }
    }
  }

  bool wouldMerge(uint32_t at) const {
    if (touches(at) || tokens_[at - 1].isName() || opens(at - 1) || closes(at)) return false;
    const std::string pair = std::string(tokens_[at - 1].text).append(tokens_[at].text);
    return syntax::Lexer(pair).next().text != tokens_[at - 1].text;
  }

  const TokenTree& tree_;
  const std::vector<TokenTree::Leaf>& tokens_;
  std::vector<uint32_t> partners_;  // Of each bracket.
  std::vector<bool> isOutermost_;   // Within its item.
  absl::flat_hash_map<std::string_view, bool> isIndexedEvent_;
};

}  // namespace

std::vector<bool> spacesBefore(const TokenTree& tree) { return Spacing(tree).spaces(); }

}  // namespace fsmcheck::format
