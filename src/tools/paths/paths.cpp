// Counting carries, from step to step, how many traces lead to each node. Listing walks the same graph depth first.
#include "fsmcheck/paths.hpp"

#include <gmpxx.h>

#include "check/describe.hpp"
#include "portfolio/portfolio.hpp"
#include "tools/paths/trace_graph.hpp"

namespace fsmcheck {
namespace {

/// False, with the reason in `paths`, unless no fault lies within the bound.
bool isFaultless(const LoadedSpec& spec, uint64_t steps, const SolveOptions& options, const Budget& budget,
                 Paths& paths) {
  if (!mayFault(spec.system)) return true;
  const Term never = spec.system.terms->boolean(false);
  const Goal goal{.what = ReachGoal{never, never}, .bound = steps, .faults = true};
  const Answer answer = Portfolio(spec.system, options).solve(goal, budget, "paths");
  if (answer.witness) paths.fault = describe(spec, *answer.witness);
  if (answer.verdict == Verdict::Unknown) paths.whyUnknown = answer.method;
  return answer.verdict == Verdict::None;
}

void count(TraceGraph& graph, uint64_t steps, const Budget& budget, Paths& paths) {
  std::vector<uint32_t> level = graph.starts(), nextLevel;
  std::vector<mpz_class> ways(graph.size(), 1), nextWays;
  mpz_class early;
  search::Effort effort{&budget};
  const auto waysTo = [&](uint32_t target) -> mpz_class& {
    if (sgn(nextWays[target]) == 0) nextLevel.push_back(target);
    return nextWays[target];
  };
  for (uint64_t depth = 0; depth < steps && !level.empty(); ++depth) {
    for (const uint32_t index : level) {
      const TraceGraph::Node node = graph.expanded(index);
      effort.spend(node.targets.size() + node.bundles.size() + mpz_size(ways[index].get_mpz_t()));
      if (nextWays.size() < graph.size()) nextWays.resize(graph.size());
      if (node.ends) early += ways[index];
      for (const uint32_t target : node.targets) waysTo(target) += ways[index];
      for (const auto& [target, many] : node.bundles) waysTo(target) += ways[index] * many;
      ways[index] = 0;
    }
    level.swap(nextLevel);
    ways.swap(nextWays);
    nextLevel.clear();
  }
  mpz_class all = early;
  for (const uint32_t index : level) all += ways[index];
  paths.count = all.get_str();
  paths.endingEarly = early.get_str();
}

class Lister {
 public:
  Lister(const LoadedSpec& spec, const Budget& budget)
      : spec_(spec), budget_(budget), graph_(spec, TraceGraph::Use::Listing, budget) {}

  /// False if `onTrace` stopped it.
  bool list(uint64_t steps, const std::function<bool(const Trace&)>& onTrace) {
    for (const uint32_t start : graph_.starts()) {
      Execution execution{graph_.state(start)};
      std::vector<std::pair<uint32_t, size_t>> way = {{start, 0}};  // Each node, and its next step to take.
      while (!way.empty()) {
        const auto [index, next] = way.back();
        ++way.back().second;
        const auto node = execution.steps.size() < steps ? std::optional(graph_.expanded(index)) : std::nullopt;
        if (next == 0 && (!node || node->ends)) {
          budget_.check();
          Trace trace = describe(spec_, execution);
          trace.ends = node.has_value();
          if (!onTrace(trace)) return false;
          ++listed;
          early += trace.ends ? 1 : 0;
        }
        if (node && next < node->targets.size()) {
          execution.steps.push_back(graph_.step(index, next));
          way.emplace_back(node->targets[next], 0);
        } else {
          way.pop_back();
          if (!way.empty()) execution.steps.pop_back();
        }
      }
    }
    return true;
  }

  bool isComplete() const { return graph_.isComplete(); }

  uint64_t listed = 0;
  uint64_t early = 0;

 private:
  const LoadedSpec& spec_;
  const Budget& budget_;
  TraceGraph graph_;
};

}  // namespace

Paths countPaths(const Spec& spec, uint64_t steps, const SolveOptions& options) {
  requireNoClocks(spec.loaded(), "paths");
  const Budget budget(options);
  Paths paths;
  try {
    if (!isFaultless(spec.loaded(), steps, options, budget, paths)) return paths;
    TraceGraph graph(spec.loaded(), TraceGraph::Use::Counting, budget);
    budget.enforce([&] { count(graph, steps, budget, paths); });
  } catch (const Undecided& undecided) {
    paths.whyUnknown = undecided.what();
  }
  return paths;
}

Paths listPaths(const Spec& spec, uint64_t steps, const std::function<bool(const Trace&)>& onTrace,
                const SolveOptions& options) {
  requireNoClocks(spec.loaded(), "paths");
  const Budget budget(options);
  Paths paths;
  try {
    if (!isFaultless(spec.loaded(), steps, options, budget, paths)) return paths;
    Lister lister(spec.loaded(), budget);
    if (!lister.list(steps, onTrace)) return paths;
    if (!lister.isComplete()) throw Undecided("an argument or free value has too many values, so it took only a few");
    paths.count = std::to_string(lister.listed);
    paths.endingEarly = std::to_string(lister.early);
  } catch (const Undecided& undecided) {
    paths.whyUnknown = undecided.what();
  }
  return paths;
}

}  // namespace fsmcheck
