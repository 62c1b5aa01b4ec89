// What may be written at a place, judged by the tokens before it.
#include <algorithm>
#include <set>

#include <absl/strings/str_split.h>

#include "lsp/features.hpp"
#include "lsp/kinds.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::lsp {
namespace {

class Completer {
 public:
  Completer(const Analysis& analysis, uint32_t offset)
      : analysis_(analysis), all_(analysis.names().declarations()), tree_(analysis.tree()), offset_(offset) {
    const auto endsBefore = [&](const syntax::Token& token) {
      const auto end = static_cast<uint32_t>(token.text.data() + token.text.size() - analysis.source().text().data());
      return token.kind != Token::End && (token.isName() || token.isReserved() ? end < offset : end <= offset);
    };
    next_ = std::partition_point(tree_.tokens.begin(), tree_.tokens.end(), endsBefore) - tree_.tokens.begin();
    for (uint32_t each = 0; each < all_.size(); ++each) {
      if (all_[each].kind == Kind::Machine && all_[each].place.offset < offset && isInside(all_[each].item))
        machine_ = each;
    }
  }

  Json items() && {
    const bool isInComment = std::any_of(tree_.comments.begin(), tree_.comments.end(), [&](const auto& each) {
      return each.place.offset < offset_ && model::spans(each.place, tree_.source, offset_);
    });
    if (isInComment) return items_;
    if (next_ >= 2 && last().kind == Token::Dot) {
      addMembers();
    } else if (startsItem()) {
      addItemStarts();
    } else {
      addWithinItem();
    }
    return std::move(items_);
  }

 private:
  using Kind = model::Declaration::Kind;
  using Token = syntax::TokenKind;
  using Tree = syntax::TokenTree;

  const Tree::Leaf& last() const { return tree_.tokens[next_ - 1]; }
  /// Braces that are not closed yet reach to the end.
  bool isInside(Place item) const {
    return item.source == tree_.source && item.offset <= offset_ &&
           (offset_ < item.offset + item.length || !item.text().ends_with('}'));
  }

  bool startsItem() const {
    if (next_ == 0 || last().role == Tree::Role::Block || last().kind == Token::Semicolon) return true;
    const Place before = tree_.placeOf(next_ - 1);
    const bool isOnNewLine =
        tree_.source->place(before.offset, offset_ - before.offset).text().find('\n') != std::string_view::npos;
    const bool isUnfinished = last().kind >= Token::Comma && last().kind <= Token::Div && last().kind != Token::Prime &&
                              last().kind != Token::Question;
    return isOnNewLine && !isUnfinished && last().kind != Token::LeftParen && last().kind != Token::LeftBracket;
  }

  /// The item whose braces hold the place, or null.
  const Tree::Item* enclosing() const {
    int depth = 0;
    for (uint32_t at = next_; at-- > 0;) {
      if (tree_.tokens[at].role != Tree::Role::Block) continue;
      depth += tree_.tokens[at].kind == Token::LeftBrace ? 1 : -1;
      if (depth > 0) return &tree_.items[tree_.tokens[at].item];
    }
    return nullptr;
  }

  bool startsWith(const Tree::Item& item, auto... words) const {
    return (tree_.tokens[item.first].isWord(words) || ...);
  }

  void addItemStarts() {
    const Tree::Item* around = enclosing();
    while (around && startsWith(*around, "for") && around->parent != Tree::kNoItem)
      around = &tree_.items[around->parent];
    if (!around) {
      addKeywords(
          "machine import const type enum record channel clock urgent var events outputs def action init fair strong "
          "for run reach "
          "check equiv");
    } else if (startsWith(*around, "machine")) {
      addKeywords(
          "states initial terminal accepting events outputs listens var def action init internal clock invariant "
          "urgent committed fair strong for state "
          "parallel "
          "final history");
      addOwn(Kind::State);
    } else if (!around->isTransition && startsWith(*around, "state", "states", "parallel", "final")) {
      addKeywords("states state parallel final history deep initial entry exit invariant");
      addOwn(Kind::State);
    } else if (!around->isTransition && startsWith(*around, "run", "reach", "check", "equiv")) {
      addExpression(true);
    } else if (around->isTransition || !startsWith(*around, "record", "channel", "enum")) {
      addKeywords("if for let send output raise assert");
      addNames(
          [](const model::Declaration& each) { return each.kind == Kind::Variable || each.kind == Kind::Definition; });
    }
  }

  void addWithinItem() {
    const Tree::Item& item = tree_.items[last().item];
    // The last sign of a row that stands outside its brackets says which part this is.
    Token sign = Token::End;
    int depth = 0;
    for (uint32_t at = item.first; at < next_; ++at) {
      const Token kind = tree_.tokens[at].kind;
      depth += static_cast<int>(kind == Token::LeftBracket || kind == Token::LeftParen) -
               static_cast<int>(kind == Token::RightBracket || kind == Token::RightParen);
      if (depth == 0 && (kind == Token::Plus || kind == Token::Arrow || kind == Token::Slash)) sign = kind;
    }
    const bool isInRow = item.isTransition && depth == 0;
    if (isInRow && (last().isWord("after") || last().kind == Token::DotDot)) {
      addOwn(Kind::Constant);
    } else if ((isInRow && sign == Token::Plus) || startsWith(item, "listens", "raise")) {
      addOwn(Kind::Event);
      addOwn(Kind::Channel);
      addKeywords("else after done always");
    } else if ((isInRow && sign == Token::Slash) || last().isWord("output")) {
      addOwn(Kind::Output);
    } else if (startsWith(item, "urgent") && depth == 0) {
      addOwn(Kind::State);
      addOwn(Kind::Event);
    } else if (isInRow || startsWith(item, "initial", "accepting", "committed") || listsStatesOfInvariant(item) ||
               (tree_.tokens[item.first].kind == Token::Terminal && machine_ != kNoOwner)) {
      addOwn(Kind::State);
    } else if (startsWith(item, "send") && next_ == item.first + 1) {
      addOwn(Kind::Channel);
    } else if (startsWith(item, "channel") && depth == 0) {
      addKeywords(last().kind == Token::Colon ? "fifo bag set sync" : "blocking lossy duplicating");
      if (last().isWord("fifo") || last().isWord("bag")) addOwn(Kind::Constant);
    } else if (startsType(item)) {
      addKeywords(startsWith(item, "type") ? "bool int real set list symmetric" : "bool int real set list");
      addNames([](const model::Declaration& each) { return each.kind == Kind::Type || each.kind == Kind::Constant; });
    } else {
      addExpression(machine_ == kNoOwner);
    }
  }

  /// Within a state's braces, an invariant need name no states.
  bool listsStatesOfInvariant(const Tree::Item& item) const {
    return startsWith(item, "invariant") && item.parent != Tree::kNoItem &&
           startsWith(tree_.items[item.parent], "machine") &&
           std::none_of(tree_.tokens.begin() + item.first, tree_.tokens.begin() + next_,
                        [](const syntax::Token& token) { return token.kind == Token::Colon; });
  }

  bool startsType(const Tree::Item& item) const {
    if (last().isWord("of") || (last().kind == Token::Is && startsWith(item, "type"))) return true;
    const bool isPart = item.parent != Tree::kNoItem && startsWith(tree_.items[item.parent], "record", "channel");
    return last().kind == Token::Colon && (isPart || startsWith(item, "var", "events"));
  }

  void addMembers() {
    uint32_t before = next_ - 2;
    for (int depth = 0; before > 0 && (depth > 0 || tree_.tokens[before].kind == Token::RightBracket); --before)
      depth += static_cast<int>(tree_.tokens[before].kind == Token::RightBracket) -
               static_cast<int>(tree_.tokens[before].kind == Token::LeftBracket);
    const model::Occurrence* owner = analysis_.names().at(*tree_.source, tree_.placeOf(before).offset + 1);
    for (const uint32_t each : owner ? analysis_.names().membersOf(*owner) : std::vector<uint32_t>()) add(all_[each]);
    if (!items_.empty()) return;
    for (const model::Declaration& each : all_) {
      if (each.kind == Kind::Field) add(each);
    }
  }

  void addExpression(bool isFormula) {
    addNames([&](const model::Declaration& each) {
      if (each.kind == Kind::Local)
        return each.scope.source == tree_.source && each.scope.offset < offset_ && reaches(each.scope);
      if (each.kind == Kind::Parameter) return isTakenHere(each.owner);
      const bool isStep = each.kind == Kind::Event || each.kind == Kind::Output;
      return each.kind != Kind::Query && each.kind != Kind::Field && (isFormula || !isStep);
    });
    addKeywords(
        "and or not implies iff if then else in all some count sum min max abs pow size first last rest true false "
        "none");
    if (isFormula)
      addKeywords(
          "always eventually within next until leadsto previously once since possibly initially enabled entered sent "
          "terminal "
          "deadlock");
  }

  /// An unfinished scope ends at its last token, before the place.
  bool reaches(Place scope) const { return scope.offset + scope.length >= tree_.placeOf(next_ - 1).offset; }

  /// Whether the transition around the place names this event, or the whole of its channel.
  bool isTakenHere(uint32_t event) const {
    if (next_ == 0 || event == kNoOwner) return false;
    uint32_t item = last().item;
    while (item != Tree::kNoItem && !tree_.items[item].isTransition && tree_.items[item].parent != Tree::kNoItem)
      item = tree_.items[item].parent;
    if (item == Tree::kNoItem) return false;
    const uint32_t channel =
        all_[event].owner != kNoOwner && all_[all_[event].owner].kind == Kind::Channel ? all_[event].owner : event;
    for (uint32_t at = tree_.items[item].first; at < next_; ++at) {
      const std::string name = tree_.tokens[at].isName() ? model::nameOf(tree_.tokens[at]) : "";
      if (name == all_[event].name || (name == all_[channel].name && tree_.tokens[at + 1].kind != Token::Dot))
        return true;
    }
    return false;
  }

  /// The machine's own, and those of the top level.
  void addOwn(Kind kind) {
    addNames([&](const model::Declaration& each) {
      return each.kind == kind && (each.owner == machine_ || each.owner == kNoOwner);
    });
  }

  void addNames(auto fits) {
    for (const model::Declaration& each : all_) {
      if (fits(each)) add(each);
    }
  }

  void add(const model::Declaration& declaration) {
    const Traits& traits = traitsOf(declaration.kind);
    if (!labels_.insert(declaration.name).second) return;
    const bool isNear =
        declaration.owner == machine_ || declaration.kind == Kind::Local || declaration.kind == Kind::Parameter;
    items_.push_back({{"label", syntax::printName(declaration.name)},
                      {"kind", traits.completion},
                      {"detail", traits.noun},
                      {"sortText", (isNear ? "0" : "1") + declaration.name}});
  }

  void addKeywords(const char* words) {
    constexpr int kKeywordItem = 14;
    for (const std::string& word : std::vector<std::string>(absl::StrSplit(words, ' ')))
      items_.push_back({{"label", word}, {"kind", kKeywordItem}, {"sortText", "2" + word}});
  }

  static constexpr uint32_t kNoOwner = model::Declaration::kNoOwner;
  const Analysis& analysis_;
  const std::vector<model::Declaration>& all_;
  const Tree& tree_;
  uint32_t offset_;
  uint32_t next_ = 0;  // The word that is being typed, or the token after the place.
  uint32_t machine_ = kNoOwner;
  std::set<std::string> labels_;
  Json items_ = Json::array();
};

}  // namespace

Json completionsAt(const Analysis& analysis, uint32_t offset) { return Completer(analysis, offset).items(); }

}  // namespace fsmcheck::lsp
