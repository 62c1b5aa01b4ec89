#include "tools/paths/trace_graph.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "tools/runs/event_steps.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck {

template <class List>
auto TraceGraph::listed(const List& list) {
  return use_ == Use::Counting ? list(Wide::Refuse) : allOrSome(isComplete_, list);
}

TraceGraph::TraceGraph(const LoadedSpec& spec, Use use, const Budget& budget)
    : spec_(spec), use_(use), shown_(shownSlots(spec.model)), effort_{&budget} {
  std::vector<Step> arrivals;
  for (State& state : listed([&](Wide wide) { return initialStates(spec.system, wide); })) {
    arrivals.push_back({.after = std::move(state)});
  }
  Node origin;
  group(std::move(arrivals), origin);
  starts_ = std::move(origin.targets);
}

const TraceGraph::Node& TraceGraph::expanded(uint32_t index) {
  nodes_.resize(size());
  Node& node = nodes_[index];
  if (node.isExpanded) return node;
  std::vector<Step> steps;
  for (const State& state : sets_[index]) {
    std::vector<Step> own = listed([&](Wide wide) { return stepsFrom(spec_.system, state, wide); });
    effort_.spend(own.size() + 1);
    node.ends |= own.empty();
    std::move(own.begin(), own.end(), std::back_inserter(steps));
  }
  group(std::move(steps), node);
  node.isExpanded = true;
  return node;
}

void TraceGraph::group(std::vector<Step> steps, Node& into) {
  absl::flat_hash_map<std::vector<Number>, size_t> groupOf;
  std::vector<std::vector<State>> groups;
  for (Step& step : steps) {
    const auto [entry, isNew] = groupOf.try_emplace(looksOf(spec_.system, shown_, step), groups.size());
    if (isNew) groups.emplace_back();
    if (isNew && use_ == Use::Listing) into.steps.push_back(step);
    groups[entry->second].push_back(std::move(step.after));
  }
  for (std::vector<State>& states : groups) {
    std::sort(states.begin(), states.end());
    states.erase(std::unique(states.begin(), states.end()), states.end());
    into.targets.push_back(sets_.add(states));
  }
}

}  // namespace fsmcheck
