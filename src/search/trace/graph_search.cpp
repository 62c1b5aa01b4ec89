// Answers goals about whole traces. The graph is explored in rounds that grow fourfold, and each round is searched for
// a witness, so that one is found early even in a space without end.
#include <algorithm>
#include <numeric>

#include <absl/container/flat_hash_set.h>

#include "base/tuning.hpp"
#include "search/engines.hpp"
#include "search/outcomes.hpp"
#include "search/trace/closing.hpp"
#include "search/trace/on_the_fly.hpp"
#include "search/trace/product.hpp"

namespace fsmcheck {
namespace {

using namespace search;

/// The nodes that can reach one for which `isTarget` holds.
std::vector<bool> reaching(const Graph& graph, absl::FunctionRef<bool(uint32_t)> isTarget) {
  std::vector<uint64_t> ends(graph.size() + 1);
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (const Graph::Edge& edge : graph.edges(node)) ++ends[edge.target];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<uint32_t> sources(ends.back());
  std::vector<bool> reaches(graph.size());
  std::vector<uint32_t> pending;
  for (uint32_t node = 0; node < graph.size(); ++node) {
    for (const Graph::Edge& edge : graph.edges(node)) sources[--ends[edge.target]] = node;
    reaches[node] = isTarget(node);
    if (reaches[node]) pending.push_back(node);
  }
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    for (uint64_t i = ends[node]; i < ends[node + 1]; ++i) {
      if (!reaches[sources[i]]) pending.push_back(sources[i]);
      reaches[sources[i]] = true;
    }
  }
  return reaches;
}

constexpr uint32_t kPremise = 0;
constexpr uint32_t kTarget = 1;

Finding findStranded(const Graph& graph, uint64_t bound) {
  if (!graph.isExact()) throw Undecided(kSampled);
  const auto firstOutside = [&](const std::vector<bool>& reaches) {
    for (uint32_t node = 0; node < graph.size(); ++node) {
      if (!reaches[node] && graph.nodeHas(node, kPremise)) return node;
    }
    return kNone;
  };
  const uint32_t doubtful = firstOutside(reaching(graph, [&](uint32_t node) { return graph.nodeHas(node, kTarget); }));
  if (doubtful == kNone || graph.depthOf(doubtful) > bound)
    return {.noneWithinBound = true, .noneAtAll = doubtful == kNone};
  const uint32_t stranded = firstOutside(
      reaching(graph, [&](uint32_t node) { return graph.nodeHas(node, kTarget) || !graph.isExpanded(node); }));
  if (stranded == kNone || graph.depthOf(stranded) > bound) return {};
  return {graph.routeTo(stranded), graph.depthOf(stranded) == graph.depthOf(doubtful)};
}

Outcome searchInRounds(Graph& graph, const Goal& goal, Effort& effort, Headway& headway,
                       absl::FunctionRef<Finding()> find) {
  const uint64_t bound = goal.bound.value_or(UINT64_MAX);
  const auto faultLength = [&] {
    return goal.faults && graph.firstFaulty() != kNone ? graph.depthOf(graph.firstFaulty()) + 1 : 0;
  };
  for (uint64_t limit = 1024;; limit = 4 * uint64_t{graph.size()}) {
    // The first round ignores the bound, in case the space is small enough for a proof.
    const bool heedsBound = graph.depth() > 0 && graph.depth() < bound;
    while (!graph.isComplete() && graph.size() < limit && !(heedsBound && graph.depth() == bound)) {
      graph.deepen(effort);
      headway.states = graph.size();
    }
    const Finding finding = find();
    const uint64_t fault = faultLength();
    const uint64_t length = finding.route ? finding.route->edges.size() : UINT64_MAX;
    if (fault > 0 && fault <= std::min(bound, length)) {
      return {graph.pathOf(graph.routeTo(graph.firstFaulty()), *effort.budget, true),
              graph.isExact() && finding.isShortest};
    }
    if (finding.route) {
      const bool sawAllShorter = graph.isExact() && (graph.isComplete() || length <= graph.depth() + 1);
      return {graph.pathOf(*finding.route, *effort.budget), finding.isShortest && sawAllShorter};
    }
    const bool isCovered = graph.isComplete() || graph.depth() >= bound;
    if (!graph.isExact() && (isCovered || graph.size() > tuning::kMostSampledStates / 4)) throw Undecided(kSampled);
    if (graph.isComplete() && finding.noneAtAll && fault == 0) return exhausted(graph.size());
    if (isCovered && finding.noneWithinBound) return searchedToBound();
    if (graph.isExact() && finding.noneWithinBound) headway.clear(static_cast<int64_t>(graph.depth()));
  }
}

/// Depth first, since in a large space almost any way will do and breadth would never get that far.
Outcome searchExactLength(Graph& graph, Automaton& automaton, uint64_t length, Effort& effort) {
  struct Visit {
    uint32_t node;
    uint32_t owed;
    uint32_t edge = 0;
    uint32_t option = 0;
  };
  absl::flat_hash_set<std::tuple<uint32_t, uint32_t, uint64_t>> seen;
  for (uint32_t start = 0; start < graph.starts(); ++start) {
    for (std::vector<Visit> path = {{start, automaton.first()}}; !path.empty();) {
      effort.spend(1);
      Visit& visit = path.back();
      if (path.size() > length && automaton.mayStop(graph, visit.node, visit.owed)) {
        Route route{start};
        for (size_t i = 0; i < length; ++i) route.edges.push_back(path[i].edge);
        return {graph.pathOf(route, *effort.budget)};
      }
      if (path.size() <= length) graph.expand(visit.node, effort);
      if (path.size() > length || visit.edge == graph.edges(visit.node).size()) {
        path.pop_back();
        continue;
      }
      const Graph::Edge edge = graph.edges(visit.node)[visit.edge];
      const auto options = automaton.options(graph, visit.owed, edge.label);
      if (visit.option == options.size()) {
        ++visit.edge;
        visit.option = 0;
      } else if (const uint32_t owed = options[visit.option++].owed;
                 seen.emplace(edge.target, owed, path.size()).second) {
        path.push_back({edge.target, owed});
      }
    }
  }
  if (!graph.isExact()) throw Undecided(kSampled);
  return searchedToBound();
}

class GraphSearch : public SearchEngine {
 public:
  GraphSearch(const System& system, Reducing reducing) : system_(system), reducing_(reducing) {}

  bool suits(const Goal& goal) const override {
    const auto* trace = std::get_if<TraceGoal>(&goal.what);
    return trace ? !(trace->exactLength && goal.faults) : std::holds_alternative<StrandedGoal>(goal.what);
  }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    const auto* trace = std::get_if<TraceGoal>(&goal.what);
    if (trace && !goal.bound && steps == UINT64_MAX) {
      try {
        if (prefersBreadth(goal)) return searchGraph(goal, {&budget, tuning::kStepsBeforeDiving}, headway, false);
      } catch (const Undecided&) {
        budget.check();
      }
      if (auto outcome = searchOnTheFly(system_, goal, reducing_, budget, headway)) return std::move(*outcome);
    }
    return searchGraph(goal, {&budget, steps}, headway, true);
  }

 private:
  /// Depth first finds long prefixes, and in a space without end it may never come back.
  bool prefersBreadth(const Goal& goal) const {
    return reducing_ == Reducing::WhereWorthwhile &&
           (!std::get<TraceGoal>(goal.what).lassos || mayBeEndless(system_, relevantVariables(system_, termsOf(goal))));
  }

  /// A lasso of the sliced system need not close on the rest. One that must be `shortest` is sought again with all of
  /// it.
  Outcome searchGraph(const Goal& goal, Effort effort, Headway& headway, bool shortest) const {
    const uint64_t bound = goal.bound.value_or(UINT64_MAX);
    if (const auto* stranded = std::get_if<StrandedGoal>(&goal.what)) {
      Graph graph(system_, {stranded->premise, stranded->target}, {}, {.latches = goal.latches});
      graph.addStarts(effort);
      return searchInRounds(graph, goal, effort, headway, [&] { return findStranded(graph, bound); });
    }
    for (bool slice = true;; slice = false) {
      Automaton automaton(std::get<TraceGoal>(goal.what));
      Graph graph(system_, automaton.nodeAtoms(), automaton.edgeAtoms(), {.latches = goal.latches, .slice = slice});
      graph.addStarts(effort);
      if (automaton.goal().exactLength) return searchExactLength(graph, automaton, bound, effort);
      Outcome outcome =
          searchInRounds(graph, goal, effort, headway, [&] { return findTrace(graph, automaton, bound, effort); });
      const std::vector<bool>& kept = graph.space().kept;
      if (!outcome.witness || !outcome.witness->loop || std::find(kept.begin(), kept.end(), false) == kept.end())
        return outcome;
      if (shortest) continue;
      if (auto path = closed(system_, goal, std::move(*outcome.witness))) return {std::move(path)};
    }
  }

  const System& system_;
  const Reducing reducing_;
};

}  // namespace

std::unique_ptr<SearchEngine> makeGraphSearch(const System& system, Reducing reducing) {
  return std::make_unique<GraphSearch>(system, reducing);
}

}  // namespace fsmcheck
