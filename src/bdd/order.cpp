// FORCE (Aloul, Markov and Sakallah, 2003): each variable moves to the mean of the centres of the rules that touch it,
// again and again, so that what changes together stands together.
#include "bdd/order.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "base/budget.hpp"
#include "base/tuning.hpp"

namespace fsmcheck::bdds {
namespace {

using Positions = std::vector<uint32_t>;  // By index in `Rules::state`.
using Edge = std::vector<uint32_t>;

Edge stateIn(std::span<const Term> terms, const TermMap<uint32_t>& indices) {
  Edge edge;
  for (const Role role : {Role::State, Role::Latch}) {
    for (const Term leaf : leaves(terms, role)) edge.push_back(indices.at(leaf));
  }
  return edge;
}

/// A rule that touches everything says little about what belongs together.
double pullOf(const Edge& edge) { return 4.0 / static_cast<double>(edge.size() * edge.size()); }

struct Extent {
  double spans = 0;   // The sum of the rules' lengths, each times its pull.
  double offset = 0;  // The sum of how much nearer each is to the root than to the leaves.
};

Extent extentOf(const std::set<Edge>& edges, const Positions& positions) {
  Extent extent;
  for (const Edge& edge : edges) {
    const auto [top, bottom] = std::minmax_element(edge.begin(), edge.end(),
                                                   [&](uint32_t a, uint32_t b) { return positions[a] < positions[b]; });
    extent.spans += pullOf(edge) * (positions[*bottom] - positions[*top]);
    extent.offset += static_cast<double>(positions.size() - 1 - positions[*bottom]) - positions[*top];
  }
  return extent;
}

Positions pulled(const std::set<Edge>& edges, const Positions& positions) {
  std::vector<double> sums(positions.begin(), positions.end());
  std::vector<double> weights(positions.size(), 1);
  for (const Edge& edge : edges) {
    Budget::tick();
    double centre = 0;
    for (const uint32_t member : edge) centre += positions[member];
    for (const uint32_t member : edge) {
      sums[member] += pullOf(edge) * centre / static_cast<double>(edge.size());
      weights[member] += pullOf(edge);
    }
  }
  std::vector<uint32_t> order(positions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto place = [&](uint32_t member) { return std::pair(sums[member] / weights[member], positions[member]); };
  std::sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return place(a) < place(b); });
  Positions next(positions.size());
  for (uint32_t i = 0; i < order.size(); ++i) next[order[i]] = i;
  return next;
}

Positions placeState(const Rules& rules, const TermMap<uint32_t>& indices) {
  std::set<Edge> edges;
  for (const Rule& rule : rules.all) {
    std::vector<Term> terms = rule.guard;
    for (const auto& [leaf, value] : rule.writes) terms.insert(terms.end(), {leaf, value});
    if (Edge edge = stateIn(terms, indices); edge.size() > 1) edges.insert(std::move(edge));
  }
  Positions best(rules.state.size());
  std::iota(best.begin(), best.end(), 0);
  Extent least = extentOf(edges, best);
  Positions positions = best;
  for (int round = 0; round < tuning::kOrderingRounds; ++round) {
    positions = pulled(edges, positions);
    if (const Extent extent = extentOf(edges, positions); extent.spans < least.spans) {
      least = extent;
      best = positions;
    }
  }
  // Saturation works from the leaves up, and gains most from rules that lie low.
  for (uint32_t& position : best) position = least.offset > 0 ? best.size() - 1 - position : position;
  return best;
}

}  // namespace

std::vector<Term> orderOf(const Rules& rules) {
  TermMap<uint32_t> indices;
  for (const Term leaf : rules.state) indices.emplace(leaf, indices.size());
  const Positions positions = placeState(rules, indices);

  // An unknown stands just above the variable that it has most to do with: one that few other unknowns decide.
  TermMap<std::pair<size_t, uint32_t>> anchors;
  for (const Rule& rule : rules.all) {
    if (rule.unknowns.empty()) continue;
    for (const Term unknown : rule.unknowns) anchors.try_emplace(unknown, SIZE_MAX, 0);
    const auto offer = [&](Term reader, Term near, size_t penalty) {
      uint32_t top = UINT32_MAX;
      for (const uint32_t member : stateIn({&near, 1}, indices)) top = std::min(top, positions[member]);
      std::vector<Term> read = leaves(reader, Role::Input);
      for (const Term pick : leaves(reader, Role::Scratch)) read.push_back(pick);
      for (const Term unknown : read) {
        if (top != UINT32_MAX) anchors[unknown] = std::min(anchors[unknown], {2 * read.size() + penalty, top});
      }
    };
    for (const auto& [leaf, value] : rule.writes) offer(value, leaf, 0);
    for (const Term conjunct : rule.guard) offer(conjunct, conjunct, 1);
  }

  std::vector<Term> order = rules.state;
  for (const auto& [unknown, anchor] : anchors) order.push_back(unknown);
  const auto place = [&](Term leaf) {
    const bool isState = indices.contains(leaf);
    return std::tuple(isState ? positions[indices.at(leaf)] : anchors.at(leaf).second, isState, leaf.index(),
                      leaf.id());
  };
  std::sort(order.begin(), order.end(), [&](Term a, Term b) { return place(a) < place(b); });
  return order;
}

}  // namespace fsmcheck::bdds
