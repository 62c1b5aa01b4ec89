// The explored part of a graph run side by side with an automaton. A place is a node with a set of owed promises.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "search/trace/automaton.hpp"
#include "search/trace/graph.hpp"

namespace fsmcheck::search {

class Product {
 public:
  struct Place {
    uint32_t node;
    uint32_t owed;
    uint32_t depth;
    uint32_t parent;  // With `edge`, the last step of a shortest way here.
    uint32_t edge;
  };
  struct Arc {
    uint32_t target;
    uint32_t edge;  // Among those of the node that it leaves.
    uint32_t delayed;
  };

  /// Numbers the places breadth first. Arcs are kept only if the goal has lassos.
  Product(const Graph& graph, Automaton& automaton, Effort& effort);

  std::span<const Arc> arcs(uint32_t place) const {
    return {arcs_.data() + firstArcs_[place], arcs_.data() + firstArcs_[place + 1]};
  }
  uint32_t labelOf(uint32_t place, const Arc& arc) const { return graph.edges(places[place].node)[arc.edge].label; }
  Route routeTo(uint32_t place) const;

  const Graph& graph;
  Automaton& automaton;
  std::vector<Place> places;
  uint32_t firstStop = kNone;  // The nearest place where a finite trace may stop.

 private:
  std::vector<Arc> arcs_;
  std::vector<uint64_t> firstArcs_ = {0};
};

/// Strongly connected sets of places in which one can go round for ever, fairly and fulfilling every promise.
std::vector<std::vector<uint32_t>> fairComponents(const Product& product, Effort& effort);

/// A short lasso through a fair component.
Route lassoThrough(const Product& product, std::span<const uint32_t> component);

/// The shortest lasso of at most `most` steps, if there is one. Throws Undecided if that takes too much effort.
std::optional<Route> shortestLasso(const Product& product, const std::vector<std::vector<uint32_t>>& components,
                                   uint64_t most, Effort& effort);

/// What a search of the explored part of a graph came to.
struct Finding {
  std::optional<Route> route;    // Within the bound.
  bool isShortest = false;       // Among the routes of the explored part.
  bool noneWithinBound = false;  // If the graph is explored as far as the bound.
  bool noneAtAll = false;        // If the graph is complete.
};

Finding findTrace(const Graph& graph, Automaton& automaton, uint64_t bound, Effort& effort);

}  // namespace fsmcheck::search
