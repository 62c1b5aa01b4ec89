#include "tools/equiv/side.hpp"

#include <algorithm>

#include "tools/equiv/arguments.hpp"

namespace fsmcheck::equiv {
namespace {

template <class T>
void sortDistinct(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

EventGraph::Scope scopeOf(const Alphabet& alphabet, size_t side, const Labels& labels) {
  EventGraph::Scope scope{.observed = alphabet.accepting[side], .mostValues = 1 << 16};
  for (const uint32_t event : alphabet.eventOfAction[side])
    scope.listed.push_back(event == kNone || labels.isListed[event]);
  return scope;
}

}  // namespace

std::vector<bool> variablesThatMatter(const Alphabet& alphabet, size_t side) {
  const LoadedSpec& spec = *alphabet.specs[side];
  if (spec.system.variables.size() == 1) return {true};
  return relevantVariables(spec.system, std::array{alphabet.accepting[side], spec.system.terms->leaf(Role::Output, 0)});
}

Labels::Labels(const Alphabet& alphabet) {
  constexpr uint64_t kMostListedValues = 64;
  outputs.add({});
  for (uint32_t event = 0; event < alphabet.events.size(); ++event) {
    const std::optional<Arguments> all = everyCombination(alphabet.events[event], kMostListedValues);
    isListed.push_back(all.has_value());
    for (const std::vector<Number>& values : all.value_or(Arguments())) letters.add({event, values});
  }
  listedLetters = letters.size();
}

Symbol Labels::symbolOf(Label label) const {
  if (label.letter == kNone) return {.outputs = outputs[label.outputs]};
  return {letters[label.letter].first, letters[label.letter].second, outputs[label.outputs]};
}

Side::Side(const Alphabet& alphabet, size_t side, Sets sets, Labels& labels, search::Effort& effort)
    : alphabet_(alphabet),
      side_(side),
      kind_(sets),
      isKnown_(alphabet.isFullyKnown(side)),
      labels_(labels),
      effort_(effort),
      matters_(variablesThatMatter(alphabet, side)),
      graph_(*alphabet.specs[side], scopeOf(alphabet, side, labels), effort),
      divergence_([this](uint32_t node) { return hiddenTargets(node); }) {
  if (sets == Sets::Closed && !alphabet.silentActions[side].empty()) {
    sets_ = search::Subsets([this](uint32_t node, search::NodeSet& into) {
      forEachStep(node, [&](Label label, uint32_t target) {
        if (label.isHidden() && target != kNone) into.add(target);
      });
    });
  }
  for (uint32_t letter = 0; letter < labels.listedLetters; ++letter) {
    const auto& [event, values] = labels.letters[letter];
    const auto own = alphabet.argumentsFor(side, event, values);
    if (!own) continue;
    const uint32_t call = graph_.callOf(alphabet.events[event].readings[side].action, *own);
    if (call >= lettersOfCall_.size()) lettersOfCall_.resize(call + 1);
    lettersOfCall_[call].push_back(letter);
  }
}

std::vector<uint32_t> Side::starts() {
  std::vector<uint32_t> nodes = graph_.starts();
  if (kind_ == Sets::Closed) return {sets_.closure(nodes)};
  for (uint32_t& node : nodes) node = sets_.closure({&node, 1});
  return nodes;
}

Side::Facts& Side::factsOf(uint32_t set) {
  if (set >= facts_.size()) facts_.resize(2 * size_t{set} + 1);
  return facts_[set];
}

uint32_t Side::acceptingIn(uint32_t set) {
  if (alphabet_.accepting[side_].isFalse()) return 0;
  uint32_t& count = factsOf(set).accepting;
  if (count == kNone) {
    const std::span<const uint32_t> nodes = members(set);
    count = std::count_if(nodes.begin(), nodes.end(), [&](uint32_t node) { return graph_.isObserved(node); });
  }
  return count;
}

template <class Take>
void Side::forEachStep(uint32_t node, const Take& take) {
  const std::span<const EventGraph::Edge> steps = graph_.listed(node);
  effort_.spend(steps.size() + 1);
  for (const EventGraph::Edge& edge : steps) {
    const uint32_t outputs = commonOutputs(edge.outputs);
    if (alphabet_.eventOfAction[side_][graph_.actionOf(edge.call)] == kNone) {
      take(Label{kNone, outputs}, edge.target);
    } else {
      for (const uint32_t letter : lettersOfCall_[edge.call]) take(Label{letter, outputs}, edge.target);
    }
  }
}

std::span<const EventGraph::Edge> Side::edges(uint32_t node, uint32_t letter) {
  effort_.spend(1);
  const auto& [event, values] = labels_.letters[letter];
  const auto own = alphabet_.argumentsFor(side_, event, values);
  if (!own) return {};
  return graph_.edges(node, graph_.callOf(alphabet_.events[event].readings[side_].action, *own));
}

std::vector<uint32_t> Side::hiddenTargets(uint32_t node) {
  std::vector<uint32_t> targets;
  forEachStep(node, [&](Label label, uint32_t target) {
    if (label.isHidden() && target != kNone) targets.push_back(target);
  });
  return targets;
}

uint32_t Side::commonOutputs(uint32_t own) {
  while (commonOutputs_.size() <= own) {
    commonOutputs_.push_back(labels_.outputs.add(alphabet_.observed(side_, graph_.outputs(commonOutputs_.size()))));
  }
  return commonOutputs_[own];
}

std::span<const Side::Move> Side::moves(uint32_t set) {
  // Under refinement a set is met with many of the other side's. Otherwise it is seldom met twice.
  const bool keeps = alphabet_.how.refines;
  fault.reset();
  if (keeps && factsOf(set).moves != kNone) return {keptMoves_.data() + facts_[set].firstMove, facts_[set].moves};
  for (const uint32_t node : members(set)) {
    forEachStep(node, [&](Label label, uint32_t target) { reach(node, label, target); });
  }
  makeMoves(set);
  if (keeps && !fault) {
    facts_[set].firstMove = keptMoves_.size();
    facts_[set].moves = moves_.size();
    keptMoves_.insert(keptMoves_.end(), moves_.begin(), moves_.end());
  }
  return moves_;
}

std::span<const Side::Move> Side::moves(uint32_t set, uint32_t letter) {
  fault.reset();
  for (const uint32_t node : members(set)) {
    for (const EventGraph::Edge& edge : edges(node, letter))
      reach(node, {letter, commonOutputs(edge.outputs)}, edge.target);
  }
  makeMoves(set);
  return moves_;
}

void Side::reach(uint32_t member, Label label, uint32_t target) {
  if (target == kNone) {
    if (!fault || label.letter == kNone) fault = label.letter;
    return;
  }
  if (kind_ == Sets::Single || !label.isHidden()) reached_.emplace_back(label, target);
  if (isKnown_) return;
  auto& [count, last] = takers_[label.letter];
  if (std::exchange(last, member) != member || count == 0) ++count;
}

void Side::makeMoves(uint32_t set) {
  moves_.clear();
  if (kind_ == Sets::Closed) {
    sets_.group(reached_, [&](Label label, uint32_t target) { moves_.push_back({label, target}); });
  } else {
    sortDistinct(reached_);
    for (const auto& [label, node] : reached_) moves_.push_back({label, sets_.closure({&node, 1})});
  }
  reached_.clear();
  if (isKnown_) return;
  for (size_t i = 0; i < moves_.size(); ++i) {
    const uint32_t letter = moves_[i].label.letter;
    const bool hasOtherOutputs = (i > 0 && moves_[i - 1].label.letter == letter) ||
                                 (i + 1 < moves_.size() && moves_[i + 1].label.letter == letter);
    moves_[i].isSure = letter != kNone && !hasOtherOutputs && takers_[letter].first == members(set).size();
  }
  takers_.clear();
}

void Side::addUnlisted(uint32_t set, std::vector<uint32_t>& events) const {
  const size_t first = events.size();
  for (const uint32_t node : members(set)) graph_.addUnlisted(node, events);
  for (uint32_t& action : std::span(events).subspan(first)) action = alphabet_.eventOfAction[side_][action];
}

bool Side::diverges(uint32_t set) {
  if (alphabet_.silentActions[side_].empty()) return false;
  const auto [entry, isNew] = diverging_.try_emplace(set);
  const std::span<const uint32_t> nodes = members(set);
  if (isNew)
    entry->second = std::any_of(nodes.begin(), nodes.end(), [&](uint32_t node) { return divergence_.startsAt(node); });
  return entry->second;
}

const std::vector<Side::Offer>& Side::stableOffers(uint32_t set, std::span<const uint32_t> unlisted) {
  if (const auto kept = keptOffers_.find(set); kept != keptOffers_.end() && unlisted.empty()) return kept->second;
  offers_.clear();
  for (const uint32_t node : members(set)) {
    Offer offer;
    bool isStable = true;
    forEachStep(node, [&](Label label, uint32_t) {
      isStable &= !label.isHidden();
      offer.push_back(label.letter);
    });
    if (!isStable) continue;
    for (const uint32_t letter : unlisted) {
      if (!edges(node, letter).empty()) offer.push_back(letter);
    }
    sortDistinct(offer);
    offers_.push_back(std::move(offer));
  }
  sortDistinct(offers_);
  return unlisted.empty() && members(set).size() > 1 ? keptOffers_[set] = offers_ : offers_;
}

}  // namespace fsmcheck::equiv
