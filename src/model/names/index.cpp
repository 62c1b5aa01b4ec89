#include "model/names/index.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_map.h>

#include "model/names/declared.hpp"

namespace fsmcheck::model {
namespace {

using Candidates = absl::InlinedVector<uint32_t, 1>;

/// Declarations by name and by place. A file that is imported twice is read twice, so a place goes by its path.
struct Directory {
  std::vector<Declaration>& all;
  absl::flat_hash_map<std::string, Candidates> byName;
  absl::flat_hash_map<std::tuple<std::string_view, uint32_t, std::string>, uint32_t> byPlace;

  void list(uint32_t index) {
    byName[all[index].name].push_back(index);
    byPlace[{all[index].place.source->path(), all[index].place.offset, all[index].name}] = index;
  }

  uint32_t declaredAt(Place place, const std::string& name) {
    if (const auto known = byPlace.find({place.source->path(), place.offset, name}); known != byPlace.end())
      return known->second;
    all.push_back({name, Declaration::Kind::Foreign, place, place});
    list(all.size() - 1);
    return all.size() - 1;
  }
};

/// Resolves the names of one file in order, so that each may lean on those before it.
class UseFinder {
 public:
  UseFinder(const syntax::TokenTree& tree, Directory& directory)
      : tree_(tree), tokens_(tree.tokens), directory_(directory), meanings_(tokens_.size()) {}

  void take(const Resolutions& resolutions) {
    for (const auto& [use, declared] : resolutions) {
      const auto& [source, offset, length, name] = use;
      if (source->path() != tree_.source->path() || !declared.source) continue;
      const char* const text = tree_.source->text().data();
      const auto startsBefore = [](const syntax::Token& token, const char* at) { return token.text.data() < at; };
      uint32_t at =
          std::lower_bound(tokens_.begin(), tokens_.end(), text + offset + length, startsBefore) - tokens_.begin();
      for (; at > 0 && tokens_[at - 1].text.data() >= text + offset; --at) {
        if (tokens_[at - 1].role != Role::Name || nameOf(tokens_[at - 1]) != name) continue;
        meanings_[at - 1] = {directory_.declaredAt(declared, name)};
        break;
      }
    }
  }

  void addTo(std::vector<Occurrence>& occurrences) {
    for (uint32_t at = 0; at < tokens_.size(); ++at) {
      const syntax::TokenTree::Leaf& token = tokens_[at];
      if (token.kind == Token::LeftParen || token.kind == Token::LeftBracket) opened_.push_back(at);
      if ((token.kind == Token::RightParen || token.kind == Token::RightBracket) && !opened_.empty()) {
        if (opened_.back() > 0) meanings_[at] = meanings_[opened_.back() - 1];  // `P[i]` has the members of P.
        opened_.pop_back();
      }
      if (token.role != Role::Name && !(token.role == Role::Skipped && token.isName())) continue;
      const std::string name = nameOf(token);
      const Place place = tree_.placeOf(at);
      if (const auto own = directory_.byPlace.find({place.source->path(), place.offset, name});
          own != directory_.byPlace.end()) {
        meanings_[at] = {own->second};
        if (kindOf(own->second) == Kind::Machine) machine_ = own->second;
      } else if (meanings_[at].empty()) {
        meanings_[at] = byScope(at, name);
      }
      occurrences.push_back({place, meanings_[at]});
    }
  }

 private:
  using Kind = Declaration::Kind;
  using Role = syntax::TokenTree::Role;
  using Token = syntax::TokenKind;

  Kind kindOf(uint32_t declaration) const { return directory_.all[declaration].kind; }

  /// The events that the transition around a token takes, and those in whose parentheses it stands.
  std::set<uint32_t> eventsAround(uint32_t at) const {
    std::set<uint32_t> events;
    const auto add = [&](uint32_t token) { events.insert(meanings_[token].begin(), meanings_[token].end()); };
    for (const uint32_t open : opened_) {
      if (open > 0) add(open - 1);
    }
    for (uint32_t item = tokens_[at].item; item != syntax::TokenTree::kNoItem; item = tree_.items[item].parent) {
      if (!tree_.items[item].isTransition) continue;
      for (uint32_t token = tree_.items[item].first; token < at && tokens_[token].item == item; ++token) add(token);
    }
    return events;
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
    if (at >= 2 && tokens_[at - 1].kind == Token::Dot) {
      const Candidates& owners = meanings_[at - 2];
      if (any([&](const Declaration& each) { return std::count(owners.begin(), owners.end(), each.owner) > 0; }) ||
          any(isField))
        return found;
    } else if (tokens_[at + 1].kind == Token::Is && !opened_.empty() && any(isField)) {
      return found;
    } else if (any([&](const Declaration& each) {
                 return each.kind == Kind::Local && spans(each.scope, place.source, place.offset);
               })) {
      return {found.back()};
    } else if (const std::set<uint32_t> events = eventsAround(at); any([&](const Declaration& each) {
                 return each.kind == Kind::Parameter && events.contains(each.owner);
               })) {
      return found;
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
  Directory& directory_;
  std::vector<Candidates> meanings_;  // For each token.
  std::vector<uint32_t> opened_;      // The brackets that are open.
  uint32_t machine_ = Declaration::kNoOwner;
};

}  // namespace

NameIndex::NameIndex(std::span<const syntax::TokenTree> files, const Resolutions& resolutions) {
  for (const syntax::TokenTree& file : files) addDeclarations(file, declarations_);
  Directory directory{declarations_};
  for (uint32_t index = 0; index < declarations_.size(); ++index) directory.list(index);
  for (const syntax::TokenTree& file : files) {
    UseFinder finder(file, directory);
    finder.take(resolutions);
    finder.addTo(occurrences_);
  }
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
