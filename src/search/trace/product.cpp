#include "search/trace/product.hpp"

#include <algorithm>

namespace fsmcheck::search {

Product::Product(const Graph& graph, Automaton& automaton, Effort& effort) : graph(graph), automaton(automaton) {
  // A node has few places, so they are chained from it rather than hashed.
  std::vector<uint32_t> latest(graph.size(), kNone);
  std::vector<uint32_t> earlier;
  const auto numberOf = [&](const Place& place) {
    for (uint32_t known = latest[place.node]; known != kNone; known = earlier[known]) {
      if (places[known].owed == place.owed) return known;
    }
    if (firstStop == kNone && automaton.mayStop(graph, place.node, place.owed)) firstStop = places.size();
    earlier.push_back(std::exchange(latest[place.node], places.size()));
    places.push_back(place);
    return latest[place.node];
  };

  const bool keepsArcs = automaton.goal().lassos;
  for (uint32_t start = 0; start < graph.starts(); ++start) numberOf({start, automaton.first(), 0, kNone, 0});
  for (uint32_t index = 0; index < places.size() && (keepsArcs || firstStop == kNone); ++index) {
    const Place place = places[index];
    const std::span<const Graph::Edge> edges = graph.edges(place.node);
    std::span<const Automaton::Option> options;
    for (uint32_t edge = 0; edge < edges.size(); ++edge) {
      if (edge == 0 || edges[edge].label != edges[edge - 1].label)
        options = automaton.options(graph, place.owed, edges[edge].label);
      for (const auto [owed, delayed] : options) {
        const uint32_t target = numberOf({edges[edge].target, owed, place.depth + 1, index, edge});
        if (keepsArcs) arcs_.push_back({target, edge, delayed});
      }
    }
    firstArcs_.push_back(arcs_.size());
    effort.spend(1);
  }
}

Route Product::routeTo(uint32_t place) const {
  Route route;
  for (; places[place].parent != kNone; place = places[place].parent) route.edges.push_back(places[place].edge);
  route.start = places[place].node;
  std::reverse(route.edges.begin(), route.edges.end());
  return route;
}

Finding findTrace(const Graph& graph, Automaton& automaton, uint64_t bound, Effort& effort) {
  const Product product(graph, automaton, effort);
  Finding finding{.isShortest = true, .noneWithinBound = true, .noneAtAll = product.firstStop == kNone};
  const auto consider = [&](Route route) {
    if (route.edges.size() > bound) return;
    bound = route.edges.size() - 1;
    finding.route = std::move(route);
  };
  if (product.firstStop != kNone) consider(product.routeTo(product.firstStop));
  if (!automaton.goal().lassos || (finding.route && finding.route->edges.empty())) return finding;

  const auto components = fairComponents(product, effort);
  if (components.empty()) return finding;
  finding.noneAtAll = false;
  consider(lassoThrough(product, components.front()));
  // With a witness in hand this is only polish. Without one, it decides the answer.
  constexpr uint64_t kPolish = 30'000;
  Effort polish{effort.budget, kPolish};
  try {
    if (auto lasso = shortestLasso(product, components, bound, finding.route ? polish : effort))
      consider(std::move(*lasso));
  } catch (const Undecided&) {
    if (!finding.route) throw;
    finding.isShortest = false;
  }
  return finding;
}

}  // namespace fsmcheck::search
