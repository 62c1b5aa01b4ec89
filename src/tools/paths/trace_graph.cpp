#include "tools/paths/trace_graph.hpp"

#include <algorithm>
#include <stdexcept>

#include "tools/runs/shown.hpp"

namespace fsmcheck {

TraceGraph::TraceGraph(const LoadedSpec& spec, Use use, const Budget& budget)
    : system_(spec.system),
      use_(use),
      shown_(shownSlots(spec.model)),
      effort_{&budget},
      graph_(spec, EventGraph::everyStep(spec.system, use == Use::Listing ? EventGraph::kMostSteps : UINT64_MAX),
             effort_) {
  for (const uint32_t node : graph_.starts()) reached_.push_back({{looksOfState(node)}, node});
  requireEveryValue();
  sets_.group(reached_, [&](const Looks&, uint32_t set) { starts_.push_back(set); });
}

void TraceGraph::requireEveryValue() const {
  if (use_ == Use::Counting && !isComplete()) throw Undecided("an argument or free value has too many values to list");
}

uint32_t TraceGraph::looksOfState(uint32_t node) {
  if (shown_.size() == system_.variables.size()) return node;
  if (node >= shownStateOf_.size()) shownStateOf_.resize(2 * size_t{node} + 1, kNone);
  if (shownStateOf_[node] == kNone) {
    shownStateOf_[node] = shownStates_.add(looksOf(system_, shown_, {.after = graph_.state(node)}));
  }
  return shownStateOf_[node];
}

TraceGraph::Looks TraceGraph::looksOfEdge(const EventGraph::Edge& edge) {
  if (edge.target == kNone) throw std::logic_error("a step faults where none was found to");
  const bool isSilent = system_.actions[graph_.actionOf(edge.call)].event == kNone;
  return {isSilent ? kNone : edge.call, edge.outputs, looksOfState(edge.target)};
}

TraceGraph::Node TraceGraph::expanded(uint32_t node) {
  if (node >= rows_.size()) rows_.resize(size());
  Row& row = rows_[node];
  if (row.count == kNone) {
    reached_.clear();
    row.first = targets_.size();
    row.ends = use_ == Use::Counting ? addTargets(sets_.members(node)) : addSteps(sets_.members(node));
    row.count = targets_.size() - row.first;
    requireEveryValue();
  }
  return {row.ends, std::span(targets_).subspan(row.first, row.count)};
}

/// True, here and below, if one of the members has no step.
bool TraceGraph::addTargets(std::span<const uint32_t> members) {
  bool ends = false;
  for (const uint32_t member : members) {
    const std::span<const EventGraph::Edge> edges = graph_.listed(member);
    ends |= edges.empty();
    for (const EventGraph::Edge& edge : edges) reached_.emplace_back(looksOfEdge(edge), edge.target);
  }
  sets_.group(reached_, [&](const Looks&, uint32_t set) { targets_.push_back(set); });
  return ends;
}

bool TraceGraph::addSteps(std::span<const uint32_t> members) {
  bool ends = false;
  std::vector<Step> steps;
  for (const uint32_t member : members) {
    std::vector<Step> own = graph_.carryOut(graph_.state(member));
    effort_.spend(own.size() + 1);
    ends |= own.empty();
    std::move(own.begin(), own.end(), std::back_inserter(steps));
  }
  absl::flat_hash_map<Looks, uint32_t> indexOf;
  for (Step& step : steps) {
    const EventGraph::Edge edge = graph_.edgeOf(step);
    const auto [entry, isNew] = indexOf.try_emplace(looksOfEdge(edge), indexOf.size());
    reached_.push_back({{entry->second}, edge.target});
    if (isNew) steps_.push_back(std::move(step));
  }
  sets_.group(reached_, [&](const Looks&, uint32_t set) { targets_.push_back(set); });
  return ends;
}

}  // namespace fsmcheck
