// The states of a system and the steps between them, kept as they are explored. For one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "space/expander.hpp"
#include "space/store/state_index.hpp"

namespace fsmcheck::search {

/// A run of a graph. Each step is an index among the edges of the node that it leaves.
struct Route {
  uint32_t start = 0;
  std::vector<uint32_t> edges;
  std::optional<size_t> loop;
};

class StateGraph {
 public:
  struct Edge {
    uint32_t target;
    uint32_t label;
  };
  /// Gives a step its label. It is called as the expander's sink would be, so it can ask what the step did. `source` is
  /// kNone for a start and `target` is kNone for a step that faults; neither makes an edge.
  using Labeller = std::function<uint32_t(Expander& step, uint32_t source, uint32_t target)>;

  /// `system` must outlive it.
  StateGraph(const System& system, View view, Labeller labeller);

  /// Compile what is needed of it before adding any node.
  Space& space() { return space_; }
  const Space& space() const { return space_; }
  Expander& expander() const { return expander_ ? *expander_ : expander_.emplace(space_); }

  /// The starts are the first nodes.
  void addStarts(Effort& effort);
  uint32_t starts() const { return starts_; }
  /// The node of a packed state, which is added if it is new.
  uint32_t nodeOf(const Word* state) { return add(state, kNone); }
  uint32_t nodeOf(const State& state);
  uint32_t size() const { return states_.size(); }
  /// Valid until the next node is added.
  const Word* state(uint32_t node) const { return states_[node]; }
  Number valueOf(uint32_t node, uint32_t variable) const;
  State unpack(uint32_t node) const { return space_.unpack(state(node)); }
  /// Whether a compiled state term holds. Not for use within the labeller.
  bool holds(uint32_t node, Entry condition) const;

  bool isExpanded(uint32_t node) const { return nodes_[node].firstEdge != kUnexpanded; }
  /// The node's edges, found on the first call. They are valid until another node is expanded.
  std::span<const Edge> expand(uint32_t node, Effort& effort);
  /// None until the node is expanded.
  std::span<const Edge> edges(uint32_t node) const {
    return {edges_.data() + (isExpanded(node) ? nodes_[node].firstEdge : 0), nodes_[node].edgeCount};
  }
  /// The first expanded node that has a step that faults, or kNone.
  uint32_t firstFaulty() const { return firstFaulty_; }
  /// Whether every value of every input has been tried.
  bool isExact() const { return !expander().sampled; }

  /// Expands the next level, breadth first. Unless `expand` is used too, nodes are numbered in order of depth.
  void deepen(Effort& effort);
  /// Every node that is nearer than this has been expanded.
  uint64_t depth() const { return levelEnds_.size() - 1; }
  uint64_t depthOf(uint32_t node) const;
  bool isComplete() const { return explored_ == size(); }

  /// The route by which the node was found: a shortest one, if the graph was explored breadth first.
  Route routeTo(uint32_t node) const;
  Path pathOf(const Route& route, const Budget& budget, bool thenFault = false) const;

 private:
  static constexpr uint64_t kUnexpanded = UINT64_MAX;
  struct Node {
    uint64_t firstEdge = kUnexpanded;
    uint32_t edgeCount = 0;
    uint32_t parent = kNone;
  };

  uint32_t add(const Word* state, uint32_t parent);

  Space space_;
  Labeller labeller_;
  mutable std::optional<Expander> expander_;
  StateIndex states_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  uint32_t starts_ = 0;
  uint32_t explored_ = 0;
  std::vector<uint32_t> levelEnds_;
  uint32_t firstFaulty_ = kNone;
};

}  // namespace fsmcheck::search
