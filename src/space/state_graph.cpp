#include "space/state_graph.hpp"

#include <algorithm>

#include "space/store/hash.hpp"

namespace fsmcheck::search {

StateGraph::StateGraph(const System& system, View view, Labeller labeller)
    : space_(system, std::move(view)), labeller_(std::move(labeller)), states_(space_.words) {}

void StateGraph::addStarts(Effort& effort) {
  expander().starts(effort, [&](const Word* start) {
    if (start) labeller_(*expander_, kNone, nodeOf(start));
  });
  starts_ = size();
  levelEnds_ = {starts_};
}

uint32_t StateGraph::add(const Word* state, uint32_t parent) {
  const auto [node, isNew] = states_.add(state);
  if (isNew) nodes_.push_back({.parent = parent});
  return node;
}

Number StateGraph::valueOf(uint32_t node, uint32_t variable) const {
  return space_.programs.numbers.decode(space_.variables[variable].read(state(node)));
}

uint32_t StateGraph::nodeOf(const State& state) {
  absl::InlinedVector<Word, 8> packed(space_.words);
  for (size_t i = 0; i < state.size(); ++i) {
    if (space_.kept[i]) space_.variables[i].write(packed.data(), space_.programs.numbers.encode(state[i]));
  }
  return nodeOf(packed.data());
}

bool StateGraph::holds(uint32_t node, Entry condition) const {
  expander().load(state(node));
  return expander_->holds(condition);
}

std::span<const StateGraph::Edge> StateGraph::expand(uint32_t node, Effort& effort) {
  if (isExpanded(node)) return edges(node);
  const size_t first = edges_.size();
  bool faults = false;
  expander().expand(state(node), effort, [&](const Word* after) {
    const uint32_t target = after ? add(after, node) : kNone;
    const uint32_t label = labeller_(*expander_, node, target);
    if (after) edges_.push_back({target, label});
    faults |= !after;
  });
  if (faults && firstFaulty_ == kNone) firstFaulty_ = node;
  nodes_[node].firstEdge = first;
  nodes_[node].edgeCount = edges_.size() - first;
  effort.spend((nodes_[node].edgeCount + 1) * space_.stepCost());
  return edges(node);
}

void StateGraph::deepen(Effort& effort) {
  for (; explored_ < levelEnds_.back(); ++explored_) expand(explored_, effort);
  levelEnds_.push_back(size());
}

uint64_t StateGraph::depthOf(uint32_t node) const {
  return std::upper_bound(levelEnds_.begin(), levelEnds_.end(), node) - levelEnds_.begin();
}

Route StateGraph::routeTo(uint32_t node) const {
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

Path StateGraph::pathOf(const Route& route, const Budget& budget, bool thenFault) const {
  Path path{.loop = route.loop};
  uint32_t node = route.start;
  expander().follow(nullptr, budget, path,
                    [&](const Word* start) { return start && sameWords(start, state(node), space_.words); });
  for (const uint32_t edge : route.edges) {
    uint32_t passed = 0;
    expander_->follow(state(node), budget, path, [&](const Word* after) { return after && passed++ == edge; });
    node = edges(node)[edge].target;
  }
  if (thenFault) expander_->follow(state(node), budget, path, [](const Word* after) { return !after; });
  return path;
}

}  // namespace fsmcheck::search
