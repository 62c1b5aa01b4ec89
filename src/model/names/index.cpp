#include "model/names/index.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_map.h>

#include "model/names/declared.hpp"

namespace fsmcheck::model {
namespace {

using Candidates = absl::InlinedVector<uint32_t, 1>;

bool holds(const Candidates& candidates, uint32_t declaration) {
  return std::find(candidates.begin(), candidates.end(), declaration) != candidates.end();
}

struct Directory {
  explicit Directory(const std::vector<Declaration>& declarations) : all(declarations) {
    for (uint32_t index = 0; index < all.size(); ++index) {
      byName[all[index].name].push_back(index);
      byPlace[{all[index].place.source, all[index].place.offset}] = index;
    }
  }

  /// These, and the types that they are declared with: whatever owns what may follow them after a dot.
  Candidates withTypes(Candidates owners) const {
    for (size_t next = 0; next < owners.size(); ++next) {
      const std::string& type = all[owners[next]].type;
      const auto named = type.empty() ? byName.end() : byName.find(type);
      if (named == byName.end()) continue;
      for (const uint32_t each : named->second) {
        if (all[each].kind == Declaration::Kind::Type && !holds(owners, each)) owners.push_back(each);
      }
    }
    return owners;
  }

  const std::vector<Declaration>& all;
  absl::flat_hash_map<std::string_view, Candidates> byName;
  absl::flat_hash_map<std::pair<const Source*, uint32_t>, uint32_t> byPlace;
};

/// Resolves the names of one file in order, so that each may lean on those before it.
class UseFinder {
 public:
  UseFinder(const syntax::TokenTree& tree, const Directory& directory)
      : tree_(tree), tokens_(tree.tokens), directory_(directory), meanings_(tokens_.size()) {}

  void addTo(std::vector<Occurrence>& occurrences) {
    for (uint32_t at = 0; at < tokens_.size(); ++at) {
      const syntax::TokenTree::Leaf& token = tokens_[at];
      if (token.kind == Token::LeftParen || token.kind == Token::LeftBracket) opened_.push_back(at);
      if ((token.kind == Token::RightParen || token.kind == Token::RightBracket) && !opened_.empty()) {
        if (opened_.back() > 0) meanings_[at] = meanings_[opened_.back() - 1];  // `P[i]` has the members of P.
        opened_.pop_back();
      }
      if (token.role != Role::Name && !(token.role == Role::Skipped && token.isName())) continue;
      const Place place = tree_.placeOf(at);
      if (const auto own = directory_.byPlace.find({place.source, place.offset}); own != directory_.byPlace.end()) {
        meanings_[at] = {own->second};
        if (kindOf(own->second) == Kind::Machine) machine_ = own->second;
      } else {
        meanings_[at] = byScope(at, nameOf(token));
      }
      occurrences.push_back({place, meanings_[at]});
    }
  }

 private:
  using Kind = Declaration::Kind;
  using Role = syntax::TokenTree::Role;
  using Token = syntax::TokenKind;
  static constexpr uint32_t kNoItem = syntax::TokenTree::kNoItem;

  Kind kindOf(uint32_t declaration) const { return directory_.all[declaration].kind; }

  /// Adds the event that a token names, or else its channel, unless one of the channel's messages follows.
  void addEvent(uint32_t token, Candidates& events) const {
    uint32_t after = token + 1;
    for (int depth = 0; tokens_[after].kind != Token::End && (depth > 0 || tokens_[after].kind == Token::LeftBracket);
         ++after)
      depth += static_cast<int>(tokens_[after].kind == Token::LeftBracket) -
               static_cast<int>(tokens_[after].kind == Token::RightBracket);
    if (tokens_[after].kind != Token::Dot)
      events.insert(events.end(), meanings_[token].begin(), meanings_[token].end());
  }

  /// The events whose arguments a token may read: in a transition's guard and action those that it takes, and in a
  /// formula those in whose parentheses it stands.
  Candidates eventsAround(uint32_t at) const {
    Candidates events;
    const uint32_t own = tokens_[at].item;
    uint32_t row = own;
    while (row != kNoItem && !tree_.items[row].isTransition) row = tree_.items[row].parent;
    if (row == kNoItem) {
      if (own != kNoItem && tokens_[tree_.items[own].first].isWord("send")) return events;
      for (const uint32_t open : opened_) {
        if (open > 0 && tokens_[open].kind == Token::LeftParen) addEvent(open - 1, events);
      }
      return events;
    }
    const uint32_t first = tree_.items[row].first;
    const auto outermost = std::lower_bound(opened_.begin(), opened_.end(), first);
    if (row == own && outermost != opened_.end() && tokens_[*outermost].kind == Token::LeftParen) return events;
    int depth = 0;
    for (uint32_t token = first; token < at && tokens_[token].item == row; ++token) {
      const Token kind = tokens_[token].kind;
      if (depth == 0 && tokens_[token].role == Role::Name) addEvent(token, events);
      depth += static_cast<int>(kind == Token::LeftParen || kind == Token::LeftBracket) -
               static_cast<int>(kind == Token::RightParen || kind == Token::RightBracket);
    }
    return events;
  }

  bool isArgumentOf(const Candidates& events, const Declaration& each) const {
    return each.kind == Kind::Parameter && each.owner != Declaration::kNoOwner &&
           (holds(events, each.owner) || (holds(events, directory_.all[each.owner].owner) &&
                                          kindOf(directory_.all[each.owner].owner) == Kind::Channel));
  }

  Candidates byScope(uint32_t at, const std::string& name) const {
    const auto entry = directory_.byName.find(name);
    if (entry == directory_.byName.end()) return {};
    const Place place = tree_.placeOf(at);
    Candidates found;
    const auto any = [&](auto fits) {
      for (const uint32_t each : entry->second) {
        if (fits(directory_.all[each])) found.push_back(each);
      }
      return !found.empty();
    };
    const auto isField = [](const Declaration& each) { return each.kind == Kind::Field; };
    const auto anyOwnedBy = [&](const Candidates& owners) {
      return any([&](const Declaration& each) { return holds(owners, each.owner); });
    };
    if (at >= 2 && tokens_[at - 1].kind == Token::Dot) {
      if (anyOwnedBy(directory_.withTypes(meanings_[at - 2])) || any(isField)) return found;
    } else if (tokens_[at + 1].kind == Token::Is && !opened_.empty() && opened_.back() > 0 &&
               (anyOwnedBy(directory_.withTypes(meanings_[opened_.back() - 1])) || any(isField))) {
      return found;
    } else if (any([&](const Declaration& each) {
                 return each.kind == Kind::Local && spans(each.scope, place.source, place.offset);
               })) {
      return {found.back()};
    } else {
      const Candidates events = eventsAround(at);
      if (any([&](const Declaration& each) { return isArgumentOf(events, each); })) return found;
    }
    const bool isInMachine =
        machine_ != Declaration::kNoOwner && spans(directory_.all[machine_].item, place.source, place.offset);
    const auto isGlobal = [](const Declaration& each) {
      return each.kind != Kind::Local && each.kind != Kind::Parameter && each.kind != Kind::Field &&
             each.kind != Kind::Query;
    };
    const bool isKnown =
        any([&](const Declaration& each) { return isInMachine && each.owner == machine_; }) ||
        any([&](const Declaration& each) { return isGlobal(each) && each.owner == Declaration::kNoOwner; }) ||
        any(isGlobal) || any([](const Declaration& each) { return each.kind == Kind::Parameter; });
    return isKnown ? found : Candidates();
  }

  const syntax::TokenTree& tree_;
  const std::vector<syntax::TokenTree::Leaf>& tokens_;
  const Directory& directory_;
  std::vector<Candidates> meanings_;  // For each token.
  std::vector<uint32_t> opened_;      // The brackets that are open.
  uint32_t machine_ = Declaration::kNoOwner;
};

}  // namespace

NameIndex::NameIndex(std::span<const syntax::TokenTree> files, const syntax::File& linked) {
  for (const syntax::TokenTree& file : files) addDeclarations(file, declarations_);
  addForeignDeclarations(files, linked, declarations_);
  const Directory directory(declarations_);
  for (const syntax::TokenTree& file : files) UseFinder(file, directory).addTo(occurrences_);
}

std::vector<uint32_t> NameIndex::membersOf(const Occurrence& name) const {
  const Candidates owners = Directory(declarations_).withTypes(name.declarations);
  std::vector<uint32_t> members;
  for (uint32_t index = 0; index < declarations_.size(); ++index) {
    const Declaration& each = declarations_[index];
    if (each.kind != Declaration::Kind::Parameter && holds(owners, each.owner)) members.push_back(index);
  }
  return members;
}

const Occurrence* NameIndex::at(const Source& source, uint32_t offset) const {
  const auto found = std::find_if(occurrences_.begin(), occurrences_.end(),
                                  [&](const Occurrence& each) { return spans(each.place, &source, offset); });
  return found == occurrences_.end() ? nullptr : &*found;
}

std::vector<Place> NameIndex::namesakes(uint32_t declaration) const {
  std::set<uint32_t> tied = {declaration};
  std::vector<Place> places;
  for (size_t known = 0; known != tied.size();) {
    known = tied.size();
    places.clear();
    for (const Occurrence& each : occurrences_) {
      if (std::none_of(each.declarations.begin(), each.declarations.end(),
                       [&](uint32_t own) { return tied.contains(own); }))
        continue;
      tied.insert(each.declarations.begin(), each.declarations.end());
      places.push_back(each.place);
    }
  }
  return places;
}

std::string nameOf(const syntax::Token& token) {
  return token.kind == syntax::TokenKind::Quoted ? syntax::unquote(token.text) : std::string(token.text);
}

}  // namespace fsmcheck::model
