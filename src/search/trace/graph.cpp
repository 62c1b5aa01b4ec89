#include "search/trace/graph.hpp"

#include <algorithm>

namespace fsmcheck::search {
namespace {

View viewOf(const Goal& goal, std::vector<Term> atoms, const std::vector<Term>& more, bool slice) {
  atoms.insert(atoms.end(), more.begin(), more.end());
  return {std::move(atoms), goal.latches, slice};
}

}  // namespace

Graph::Graph(const System& system, const Goal& goal, std::vector<Term> nodeAtoms, std::vector<Term> edgeAtoms,
             bool slice, Effort& effort)
    : space_(system, viewOf(goal, nodeAtoms, edgeAtoms, slice)),
      states_(space_.words),
      nodeLabels_(nodeAtoms.size() / 64 + 1),
      edgeLabels_(edgeAtoms.size() / 64 + 1),
      nodeLabel_(nodeAtoms.size() / 64 + 1),
      sourceLabel_(edgeAtoms.size() / 64 + 1) {
  Compiler& compiler = space_.compiler();
  for (uint32_t i = 0; i < nodeAtoms.size(); ++i) nodeAtoms_.push_back({i, compiler.condition(nodeAtoms[i])});
  for (uint32_t i = 0; i < edgeAtoms.size(); ++i) {
    (edgeAtoms[i].mentionsStep() ? stepAtoms_ : sourceAtoms_).push_back({i, compiler.condition(edgeAtoms[i])});
  }
  frame_.resize(space_.frameWords());
  expander_.emplace(space_).starts(effort, [&](const Word* start) {
    if (start) nodeFor(start, kNone);
  });
  starts_ = size();
  levelEnds_ = {starts_};
}

void Graph::mark(std::span<const Atom> atoms, Word* frame, std::vector<Word>& label) const {
  for (const auto& [index, condition] : atoms)
    label[index / 64] |= Word{space_.programs.run(condition, frame)} << index % 64;
}

uint32_t Graph::nodeFor(const Word* state, uint32_t parent) {
  const auto [node, isNew] = states_.add(state);
  if (!isNew) return node;
  std::copy_n(state, space_.words, frame_.begin());
  std::fill(nodeLabel_.begin(), nodeLabel_.end(), 0);
  mark(nodeAtoms_, frame_.data(), nodeLabel_);
  nodes_.push_back({.label = nodeLabels_.add(nodeLabel_.data()).first, .parent = parent});
  return node;
}

void Graph::expand(uint32_t node, Effort& effort) {
  if (isExpanded(node)) return;
  Word* const frame = expander_->load(states_[node]);
  std::fill(sourceLabel_.begin(), sourceLabel_.end(), 0);
  mark(sourceAtoms_, frame, sourceLabel_);
  const uint32_t sourceLabel = stepAtoms_.empty() ? edgeLabels_.add(sourceLabel_.data()).first : kNone;
  const size_t first = edges_.size();
  expander_->expand(states_[node], effort, [&](const Word* after) {
    if (!after) {
      if (firstFaulty_ == kNone) firstFaulty_ = node;
      return;
    }
    uint32_t label = sourceLabel;
    if (label == kNone) {
      edgeLabel_ = sourceLabel_;
      mark(stepAtoms_, frame, edgeLabel_);
      label = edgeLabels_.add(edgeLabel_.data()).first;
    }
    edges_.push_back({nodeFor(after, node), label});
  });
  nodes_[node].firstEdge = first;
  nodes_[node].edgeCount = edges_.size() - first;
  effort.spend(nodes_[node].edgeCount + 1);
}

void Graph::deepen(Effort& effort) {
  for (; explored_ < levelEnds_.back(); ++explored_) expand(explored_, effort);
  levelEnds_.push_back(size());
}

uint64_t Graph::depthOf(uint32_t node) const {
  return std::upper_bound(levelEnds_.begin(), levelEnds_.end(), node) - levelEnds_.begin();
}

Route Graph::routeTo(uint32_t node) const {
  Route route;
  for (; nodes_[node].parent != kNone; node = nodes_[node].parent) {
    const std::span<const Edge> out = edges(nodes_[node].parent);
    route.edges.push_back(std::find_if(out.begin(), out.end(), [&](const Edge& edge) { return edge.target == node; }) -
                          out.begin());
  }
  route.start = node;
  std::reverse(route.edges.begin(), route.edges.end());
  return route;
}

Path Graph::pathOf(const Route& route, const Budget& budget, bool thenFault) {
  Path path{.loop = route.loop};
  uint32_t node = route.start;
  expander_->follow(nullptr, budget, path,
                    [&](const Word* start) { return start && std::equal(start, start + space_.words, states_[node]); });
  for (const uint32_t edge : route.edges) {
    uint32_t passed = 0;
    expander_->follow(states_[node], budget, path, [&](const Word* after) { return after && passed++ == edge; });
    node = edges(node)[edge].target;
  }
  if (thenFault) expander_->follow(states_[node], budget, path, [](const Word* after) { return !after; });
  return path;
}

bool Graph::isSliced() const { return std::find(space_.kept.begin(), space_.kept.end(), false) != space_.kept.end(); }

}  // namespace fsmcheck::search
