// The states of a system and the steps between them, kept as they are explored. Each state and each step carries a
// label that says which of some atoms hold there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "space/expander.hpp"
#include "space/store/state_index.hpp"

namespace fsmcheck::search {

/// A run of the graph. Each step is an index among the edges of the node that it leaves.
struct Route {
  uint32_t start = 0;
  std::vector<uint32_t> edges;
  std::optional<size_t> loop;
};

class Graph {
 public:
  struct Edge {
    uint32_t target;
    uint32_t label;
  };

  /// The label of an edge speaks of the step and of the state that it leaves.
  Graph(const System& system, const Goal& goal, std::vector<Term> nodeAtoms, std::vector<Term> edgeAtoms, bool slice,
        Effort& effort);

  /// The starts are the first nodes.
  uint32_t starts() const { return starts_; }
  uint32_t size() const { return states_.size(); }
  bool isExpanded(uint32_t node) const { return nodes_[node].firstEdge != kUnexpanded; }
  void expand(uint32_t node, Effort& effort);
  /// None until the node is expanded. Valid until the next `expand`.
  std::span<const Edge> edges(uint32_t node) const {
    return {edges_.data() + (isExpanded(node) ? nodes_[node].firstEdge : 0), nodes_[node].edgeCount};
  }
  bool nodeHas(uint32_t node, uint32_t atom) const { return has(nodeLabels_[nodes_[node].label], atom); }
  bool labelHas(uint32_t label, uint32_t atom) const { return has(edgeLabels_[label], atom); }

  /// Expands the next level, breadth first. Do not mix this with `expand`. Nodes are then numbered in order of depth.
  void deepen(Effort& effort);
  /// Every node that is nearer than this has been expanded.
  uint64_t depth() const { return levelEnds_.size() - 1; }
  uint64_t depthOf(uint32_t node) const;
  bool isComplete() const { return explored_ == size(); }
  /// A shortest route, after `deepen`.
  Route routeTo(uint32_t node) const;
  /// The first expanded node that has a step that faults, or kNone.
  uint32_t firstFaulty() const { return firstFaulty_; }

  Path pathOf(const Route& route, const Budget& budget, bool thenFault = false);
  /// Whether every value of every input has been tried.
  bool isExact() const { return !expander_->sampled; }
  bool isSliced() const;

 private:
  static constexpr uint64_t kUnexpanded = UINT64_MAX;
  struct Node {
    uint64_t firstEdge = kUnexpanded;
    uint32_t edgeCount = 0;
    uint32_t label = 0;
    uint32_t parent = kNone;
  };
  struct Atom {
    uint32_t index;
    Entry condition;
  };

  static bool has(const Word* label, uint32_t atom) { return (label[atom / 64] >> atom % 64 & 1) != 0; }
  uint32_t nodeFor(const Word* state, uint32_t parent);
  void mark(std::span<const Atom> atoms, Word* frame, std::vector<Word>& label) const;

  Space space_;
  std::vector<Atom> nodeAtoms_;
  std::vector<Atom> sourceAtoms_;  // The edge atoms that are the same for every edge of a node.
  std::vector<Atom> stepAtoms_;
  std::optional<Expander> expander_;
  StateIndex states_;
  StateIndex nodeLabels_;
  StateIndex edgeLabels_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  uint32_t starts_ = 0;
  uint32_t explored_ = 0;
  std::vector<uint32_t> levelEnds_;
  uint32_t firstFaulty_ = kNone;
  std::vector<Word> frame_;
  std::vector<Word> nodeLabel_;
  std::vector<Word> sourceLabel_;
  std::vector<Word> edgeLabel_;
};

}  // namespace fsmcheck::search
