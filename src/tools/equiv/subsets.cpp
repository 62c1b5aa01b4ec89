#include "tools/equiv/subsets.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

namespace fsmcheck::equiv {

std::vector<bool> variablesThatMatter(const Alphabet& alphabet, size_t side) {
  const LoadedSpec& spec = *alphabet.specs[side];
  if (spec.system.variables.size() == 1) return {true};
  return relevantVariables(spec.system, std::array{alphabet.accepting[side], spec.system.terms->leaf(Role::Output, 0)});
}

Subsets::Subsets(const Alphabet& alphabet, size_t side, Numbering<std::vector<uint32_t>>& outputs,
                 search::Effort& effort)
    : alphabet_(alphabet),
      side_(side),
      isKnown_(alphabet.isFullyKnown(side)),
      outputs_(outputs),
      effort_(effort),
      matters_(variablesThatMatter(alphabet, side)),
      graph_(*alphabet.specs[side], matters_) {}

void Subsets::addEvents(uint32_t set, std::vector<uint32_t>& events) {
  const size_t first = events.size();
  for (const uint32_t node : members(set)) graph_.addActions(node, events);
  for (uint32_t& action : std::span(events).subspan(first)) action = alphabet_.eventOfAction[side_][action];
}

void Subsets::listMoves(uint32_t set, uint32_t event, std::span<const Number> arguments, std::vector<Move>& moves) {
  moves.clear();
  reached_.clear();
  bool allTakeIt = event != kNone;
  if (event == kNone) {
    for (const uint32_t node : members(set)) {
      for (const uint32_t action : graph_.steps().silentActions()) step(node, action, {}, reached_);
    }
    std::erase_if(reached_, [](const auto& each) { return each.first == 0; });
  } else if (const auto own = alphabet_.argumentsFor(side_, event, arguments)) {
    const uint32_t action = alphabet_.events[event].readings[side_].action;
    for (const uint32_t node : members(set)) allTakeIt &= step(node, action, *own, reached_);
  }
  if (reached_.size() > 1) {
    std::sort(reached_.begin(), reached_.end());
    reached_.erase(std::unique(reached_.begin(), reached_.end()), reached_.end());
  }
  for (size_t first = 0, end = 0; first < reached_.size(); first = end) {
    while (end < reached_.size() && reached_[end].first == reached_[first].first) ++end;
    const bool isSure = isKnown_ || (allTakeIt && end - first == reached_.size());
    if (end - first == 1) {
      moves.push_back({reached_[first].first, closure(reached_[first].second), isSure});
      continue;
    }
    std::vector<uint32_t> nodes;
    for (size_t i = first; i < end; ++i) nodes.push_back(reached_[i].second);
    moves.push_back({reached_[first].first, closure(std::move(nodes)), isSure});
  }
}

bool Subsets::step(uint32_t node, uint32_t action, std::span<const Number> arguments,
                   std::vector<std::pair<uint32_t, uint32_t>>& reached) {
  const size_t before = reached.size();
  const std::span<const EventGraph::Edge> edges = graph_.edges(node, action, arguments);
  effort_.spend(edges.size() + 1);
  for (const EventGraph::Edge& edge : edges) {
    faults_ |= edge.target == kNone;
    if (edge.target != kNone) reached.emplace_back(commonOutputs(edge.outputs), edge.target);
  }
  return reached.size() > before;
}

uint32_t Subsets::commonOutputs(uint32_t own) {
  while (commonOutputs_.size() <= own) {
    commonOutputs_.push_back(outputs_.add(alphabet_.observed(side_, graph_.outputs(commonOutputs_.size()))));
  }
  return commonOutputs_[own];
}

uint32_t Subsets::closure(uint32_t node) {
  if (node >= setOfNode_.size()) setOfNode_.resize(node + 1, kEmpty);
  if (setOfNode_[node] == kEmpty) {
    setOfNode_[node] = graph_.steps().silentActions().empty() ? make({&node, 1}) : closure(std::vector{node});
  }
  return setOfNode_[node];
}

uint32_t Subsets::closure(std::vector<uint32_t> nodes) {
  const std::vector<uint32_t>& silent = graph_.steps().silentActions();
  if (silent.empty() && nodes.size() == 1) return closure(nodes[0]);
  if (!silent.empty()) {
    absl::flat_hash_set<uint32_t> seen(nodes.begin(), nodes.end());
    std::vector<std::pair<uint32_t, uint32_t>> reached;
    for (size_t i = 0; i < nodes.size(); ++i) {
      reached.clear();
      for (const uint32_t action : silent) step(nodes[i], action, {}, reached);
      for (const auto& [outputs, target] : reached) {
        if (outputs == 0 && seen.insert(target).second) nodes.push_back(target);
      }
    }
    std::sort(nodes.begin(), nodes.end());
  }
  const auto [entry, isNew] = setOfNodes_.try_emplace(std::move(nodes));
  if (isNew) entry->second = make(entry->first);
  return entry->second;
}

uint32_t Subsets::make(std::span<const uint32_t> nodes) {
  Set& set = sets_.emplace_back(Set{members_.size(), static_cast<uint32_t>(nodes.size())});
  const Term accepting = alphabet_.accepting[side_];
  const bool isOwn = accepting == alphabet_.specs[side_]->model.accepting;
  for (const uint32_t node : nodes) {
    set.accepting += (isOwn ? graph_.accepts(node) : evaluate(accepting, graph_.state(node)).isTrue()) ? 1 : 0;
  }
  members_.insert(members_.end(), nodes.begin(), nodes.end());
  return sets_.size() - 1;
}

}  // namespace fsmcheck::equiv
