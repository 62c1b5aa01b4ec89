// The shortest lasso of the system, which may be shorter than any of the product: the automaton can need several rounds
// of a loop to settle. So this guesses the node where the loop starts and the promises that are owed on every round,
// and looks for a way back that owes no more.
#include <algorithm>
#include <tuple>

#include <absl/container/flat_hash_set.h>

#include "search/trace/product.hpp"

namespace fsmcheck::search {
namespace {

using Set = Automaton::Set;

class LoopFinder {
 public:
  LoopFinder(const Product& product, std::vector<bool> onLoops, Effort& effort)
      : graph_(product.graph),
        automaton_(product.automaton),
        goal_(automaton_.goal()),
        onLoops_(std::move(onLoops)),
        effort_(effort) {}

  /// The edges of the shortest fair loop at `home` of at most `most` steps.
  std::optional<std::vector<uint32_t>> find(uint32_t home, const Set& owed, uint64_t most) {
    std::vector<Visit> visits = {{home, automaton_.numberOf(owed), ~uint64_t{0}, 0, 0, 0}};
    absl::flat_hash_set<std::tuple<uint32_t, uint32_t, uint64_t, uint64_t, uint64_t>> seen;
    for (size_t index = 0; index < visits.size() && visits[index].depth < most; ++index) {
      const Visit from = visits[index];
      const std::span<const Graph::Edge> edges = graph_.edges(from.node);
      effort_.spend(edges.size());
      for (uint32_t edge = 0; edge < edges.size(); ++edge) {
        const auto [target, label] = edges[edge];
        if (!onLoops_[target]) continue;
        for (const auto option : automaton_.options(graph_, from.owed, label)) {
          Visit to{target,      option.owed,  from.delayed & maskOf(automaton_[option.delayed]),
                   from.served, from.offered, from.depth + 1,
                   index,       edge};
          noteFairness(to, label);
          if (!seen.emplace(to.node, to.owed, to.delayed, to.served, to.offered).second) continue;
          visits.push_back(to);
          const Set& left = automaton_[to.owed];
          if (target == home && to.delayed == 0 && isFair(to) &&
              std::includes(owed.begin(), owed.end(), left.begin(), left.end())) {
            return edgesTo(visits);
          }
        }
      }
    }
    return std::nullopt;
  }

 private:
  struct Visit {
    uint32_t node;
    uint32_t owed;
    uint64_t delayed;  // A bit for each promise that every step so far has put off.
    uint64_t served;   // A bit for each fairness item.
    uint64_t offered;  // The same, for strong items that are not yet served.
    uint64_t depth;
    size_t parent = 0;
    uint32_t edge = 0;
  };

  static uint64_t maskOf(const Set& set) {
    uint64_t mask = 0;
    for (const uint32_t promise : set) mask |= uint64_t{1} << promise;
    return mask;
  }

  void noteFairness(Visit& visit, uint32_t label) const {
    for (size_t item = 0; item < goal_.fairness.size(); ++item) {
      const bool isEnabled = graph_.labelHas(label, Automaton::enabledAtom(item));
      const bool isStrong = goal_.fairness[item].strong;
      if (graph_.labelHas(label, Automaton::takenAtom(item)) || (!isStrong && !isEnabled))
        visit.served |= uint64_t{1} << item;
      if (isEnabled) visit.offered |= uint64_t{1} << item;
    }
    visit.offered &= ~visit.served;
  }

  /// A weak item that was never served was on offer throughout, so one test does for both kinds.
  static bool isFair(const Visit& visit) { return visit.offered == 0; }

  static std::vector<uint32_t> edgesTo(const std::vector<Visit>& visits) {
    std::vector<uint32_t> edges;
    for (size_t index = visits.size() - 1; index > 0; index = visits[index].parent) edges.push_back(visits[index].edge);
    std::reverse(edges.begin(), edges.end());
    return edges;
  }

  const Graph& graph_;
  Automaton& automaton_;
  const TraceGoal& goal_;
  std::vector<bool> onLoops_;
  Effort& effort_;
};

}  // namespace

std::optional<Route> shortestLasso(const Product& product, const std::vector<std::vector<uint32_t>>& components,
                                   uint64_t most, Effort& effort) {
  constexpr size_t kMostPromises = 16;
  const TraceGoal& goal = product.automaton.goal();
  if (goal.promises.size() > kMostPromises || goal.fairness.size() > 64) {
    throw Undecided("the formula is too large for search to find its shortest loop");
  }
  std::vector<bool> onLoops(product.graph.size());
  for (const auto& component : components) {
    for (const uint32_t place : component) onLoops[product.places[place].node] = true;
  }
  LoopFinder finder(product, onLoops, effort);
  std::optional<Route> best;
  absl::flat_hash_set<std::pair<uint32_t, Set>> tried;
  for (uint32_t index = 0; index < product.places.size() && product.places[index].depth < most; ++index) {
    const Product::Place& place = product.places[index];
    if (!onLoops[place.node]) continue;
    const Set required = product.automaton[place.owed];
    // Nothing owes the first promise again, so there is no point in guessing it.
    for (uint32_t guess = 0; guess < 1U << goal.promises.size() && place.depth < most; guess += 2) {
      effort.spend(1);
      Set owed;
      for (uint32_t promise = 0; promise < goal.promises.size(); ++promise) {
        if ((guess >> promise & 1) != 0 || std::binary_search(required.begin(), required.end(), promise))
          owed.push_back(promise);
      }
      if (!tried.emplace(place.node, owed).second) continue;
      const auto loop = finder.find(place.node, owed, most - place.depth);
      if (!loop) continue;
      best = product.routeTo(index);
      best->loop = best->edges.size();
      best->edges.insert(best->edges.end(), loop->begin(), loop->end());
      most = best->edges.size() - 1;
    }
  }
  return best;
}

}  // namespace fsmcheck::search
