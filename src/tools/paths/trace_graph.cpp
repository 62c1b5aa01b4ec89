#include "tools/paths/trace_graph.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "tools/runs/shown.hpp"

namespace fsmcheck {
namespace {

EventGraph::Scope scopeFor(const System& system, TraceGraph::Use use) {
  if (use == TraceGraph::Use::Listing) return EventGraph::everyStep(system, EventGraph::kMostSteps);
  EventGraph::Scope scope;
  for (const Action& action : system.actions)
    scope.listed.push_back(action.event == kNone || !ArgumentClasses::suits(action));
  return scope;
}

}  // namespace

TraceGraph::TraceGraph(const LoadedSpec& spec, Use use, const Budget& budget)
    : system_(spec.system),
      use_(use),
      shown_(shownSlots(spec.model)),
      effort_{&budget},
      graph_(spec, scopeFor(spec.system, use), effort_) {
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
    row.ends = use_ == Use::Counting ? addTargets(node) : addSteps(sets_.members(node));
    row.count = targets_.size() - row.first;
    requireEveryValue();
  }
  Node found{row.ends, std::span(targets_).subspan(row.first, row.count)};
  if (const auto own = bundles_.empty() ? bundles_.end() : bundles_.find(node); own != bundles_.end())
    found.bundles = own->second;
  return found;
}

/// True, as for `addSteps`, if one of the members has no step.
bool TraceGraph::addTargets(uint32_t node) {
  std::vector<uint32_t> ending;
  for (const uint32_t member : sets_.members(node)) {
    const std::span<const EventGraph::Edge> edges = graph_.listed(member);
    if (edges.empty()) ending.push_back(member);
    for (const EventGraph::Edge& edge : edges) reached_.emplace_back(looksOfEdge(edge), edge.target);
  }
  sets_.group(reached_, [&](const Looks&, uint32_t set) { targets_.push_back(set); });
  addBundles(node, ending);
  return !ending.empty();
}

/// It takes the members that have such a step out of `ending`.
void TraceGraph::addBundles(uint32_t node, std::vector<uint32_t>& ending) {
  std::vector<uint32_t> actions;
  for (const uint32_t member : sets_.members(node)) graph_.addUnlisted(member, actions);
  std::vector<State> states;
  for (size_t i = 0; !actions.empty() && i < sets_.members(node).size(); ++i)
    states.push_back(graph_.state(sets_.members(node)[i]));
  for (const uint32_t action : std::set(actions.begin(), actions.end())) {
    for (const ArgumentClasses::Class& each : classes_.of(action, states)) {
      reached_.clear();
      for (const uint32_t member : sets_.members(node)) {
        const std::span<const EventGraph::Edge> edges = graph_.edges(member, graph_.callOf(action, each.arguments));
        if (!edges.empty()) std::erase(ending, member);
        for (const EventGraph::Edge& edge : edges) reached_.emplace_back(looksOfEdge(edge), edge.target);
      }
      sets_.group(reached_, [&](const Looks&, uint32_t set) {
        bundles_[node].push_back({set, mpz_class(each.size.toString())});
      });
    }
  }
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
