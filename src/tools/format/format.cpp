// The author's line breaks stay, since a line's end may end a declaration. All other blanks are made anew.
#include "fsmcheck/format.hpp"

#include <algorithm>
#include <stdexcept>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/plain_text.hpp"
#include "syntax/parser.hpp"
#include "tools/format/columns.hpp"
#include "tools/format/spacing.hpp"

namespace fsmcheck {
namespace format {
namespace {

class LineBuilder {
 public:
  explicit LineBuilder(const syntax::TokenTree& tree)
      : tree_(tree), spaces_(spacesBefore(tree)), states_(tree.items.size()) {}

  std::vector<Line> lines() && {
    auto comment = tree_.comments.begin();
    for (uint32_t at = 0; at < tree_.tokens.size(); ++at) {
      for (; comment != tree_.comments.end() && comment->next == at; ++comment) addComment(*comment);
      if (tree_.tokens[at].kind != Kind::End) addToken(at);
    }
    return std::move(lines_);
  }

 private:
  using Kind = syntax::TokenKind;
  using Tree = syntax::TokenTree;
  static constexpr size_t kIndent = 2;

  struct ItemState {
    size_t indent = 0;    // Of the line on which it starts.
    size_t brackets = 0;  // Those that are open.
    bool isInTransition = false;
  };

  bool isBlockBrace(uint32_t at, Kind kind) const {
    return tree_.tokens[at].kind == kind && tree_.tokens[at].role == Tree::Role::Block;
  }
  bool closesBracket(uint32_t at) const {
    const Kind kind = tree_.tokens[at].kind;
    return (kind == Kind::RightParen || kind == Kind::RightBracket || kind == Kind::RightBrace) &&
           !isBlockBrace(at, kind);
  }
  bool opensBracket(uint32_t at) const {
    const Kind kind = tree_.tokens[at].kind;
    return (kind == Kind::LeftParen || kind == Kind::LeftBracket || kind == Kind::LeftBrace) && !isBlockBrace(at, kind);
  }

  /// Of a line that starts with this token.
  size_t indentOf(uint32_t at) const {
    const Tree::Leaf& token = tree_.tokens[at];
    if (token.item == Tree::kNoItem) return 0;
    const Tree::Item& item = tree_.items[token.item];
    if (item.first == at) return item.parent == Tree::kNoItem ? 0 : states_[item.parent].indent + kIndent;
    const ItemState& state = states_[token.item];
    if (token.role == Tree::Role::Block || (token.kind == Kind::Else && isBlockBrace(at - 1, Kind::RightBrace)))
      return state.indent;
    return state.indent + kIndent * (closesBracket(at) ? state.brackets - 1 : state.brackets + 1);
  }

  /// Starts a line if the author did so before `place`, and says whether it has.
  bool breakBefore(Place place, size_t indent, bool mayFollowBlank) {
    const std::string_view gap = std::string_view(tree_.source->text()).substr(end_, place.offset - end_);
    const auto breaks = std::count(gap.begin(), gap.end(), '\n');
    end_ = place.offset + place.length;
    if (breaks == 0 && !lines_.empty()) return false;
    lines_.push_back(
        {.indent = indent, .followsBlank = breaks > 1 && mayFollowBlank && !lines_.empty() && !followsOpening_});
    cell_ = Line::kSources;
    row_ = Tree::kNoItem;
    return true;
  }

  void append(std::string_view text, bool spaced) {
    std::string& cell = lines_.back().cells[cell_];
    if (spaced && !cell.empty()) cell += ' ';
    cell += text;
  }

  void addComment(const Tree::Comment& comment) {
    const size_t indent = indentOf(comment.next) + (isBlockBrace(comment.next, Kind::RightBrace) ? kIndent : 0);
    if (breakBefore(comment.place, indent, true)) {
      lines_.back().interruptsRows = followsOpening_ = false;
    }
    const std::string text(comment.place.text());
    if (text.starts_with("//")) {
      lines_.back().comment = std::string(absl::StripTrailingAsciiWhitespace(text));
    } else {
      append(text, true);
    }
    followsComment_ = true;
  }

  void addToken(uint32_t at) {
    const Tree::Leaf& token = tree_.tokens[at];
    const bool startsLine = breakBefore(tree_.placeOf(at), indentOf(at), !isBlockBrace(at, Kind::RightBrace));
    if (token.item != Tree::kNoItem) followItem(at, startsLine);
    append(token.text, spaces_[at] || followsComment_);
    followsComment_ = false;
    followsOpening_ = isBlockBrace(at, Kind::LeftBrace);
  }

  void followItem(uint32_t at, bool startsLine) {
    const Tree::Leaf& token = tree_.tokens[at];
    const Tree::Item& item = tree_.items[token.item];
    ItemState& state = states_[token.item];
    Line& line = lines_.back();
    if (item.first == at) {
      state = {line.indent, 0,
               item.isTransition || (item.parent != Tree::kNoItem && states_[item.parent].isInTransition)};
      if (startsLine && item.isTransition) row_ = token.item;
    }
    if (startsLine) {
      line.startsRow = row_ != Tree::kNoItem;
      line.interruptsRows = !state.isInTransition;
    }
    if (token.item == row_ && state.brackets == 0) cell_ = std::max(cell_, cellStartedBy(at));
    state.brackets += static_cast<size_t>(opensBracket(at)) - static_cast<size_t>(closesBracket(at));
  }

  size_t cellStartedBy(uint32_t at) const {
    switch (tree_.tokens[at].kind) {
      case Kind::Plus:
      case Kind::LeftBracket: return Line::kEvents;
      case Kind::Arrow:
      case Kind::Slash: return Line::kTarget;
      case Kind::LeftBrace: return Line::kAction;
      default: return Line::kSources;
    }
  }

  const Tree& tree_;
  const std::vector<bool> spaces_;
  std::vector<ItemState> states_;
  std::vector<Line> lines_;
  uint32_t end_ = 0;              // Of the last token or comment.
  uint32_t row_ = Tree::kNoItem;  // The transition that this line starts with.
  size_t cell_ = Line::kSources;
  bool followsOpening_ = false;
  bool followsComment_ = false;
};

/// The result replaces the user's file, so it is not trusted until it has the same tokens on the same lines.
void requireSameTokens(const std::string& before, const std::string& after) {
  syntax::Lexer old(before), fresh(after);
  for (bool isFirst = true;; isFirst = false) {
    const syntax::Token was = old.next(), is = fresh.next();
    if (was.kind == syntax::TokenKind::End && is.kind == was.kind) return;
    if (was.text != is.text || (was.startsLine != is.startsLine && !isFirst))
      throw std::logic_error("formatting would change the meaning of the spec");
  }
}

}  // namespace
}  // namespace format

std::string formatted(const std::string& text, const std::string& path) {
  const Source source(path, text);
  Diagnostics diagnostics;
  syntax::TokenTree tree;
  syntax::parseRecovering(source, diagnostics, tree);
  diagnostics.throwIfErrors();
  std::vector<format::Line> lines = format::LineBuilder(tree).lines();
  std::string result = format::aligned(lines);
  format::requireSameTokens(source.text(), result);
  if (text.find("\r\n") != std::string::npos) absl::StrReplaceAll({{"\n", "\r\n"}}, &result);
  return text.substr(0, text.size() - withoutByteOrderMark(text).size()) + result;
}

}  // namespace fsmcheck
