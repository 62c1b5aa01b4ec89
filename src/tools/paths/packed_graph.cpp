#include "tools/paths/packed_graph.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tools/runs/shown.hpp"

namespace fsmcheck {
namespace {

search::View everythingShown(const LoadedSpec& spec) {
  search::View view{.slice = false, .mostValues = 1 << 18, .everyArgument = true};
  for (uint32_t i = 0; i < spec.model.outputs.size(); ++i)
    view.observed.push_back(spec.system.terms->leaf(Role::Output, i));
  return view;
}

}  // namespace

std::unique_ptr<PackedGraph> PackedGraph::of(const LoadedSpec& spec, const Budget& budget) {
  if (shownSlots(spec.model).size() < spec.system.variables.size()) return nullptr;
  std::unique_ptr<PackedGraph> graph(new PackedGraph(spec, budget));
  graph->addStarts();
  return graph;
}

PackedGraph::PackedGraph(const LoadedSpec& spec, const Budget& budget)
    : space_(spec.system, everythingShown(spec)),
      expander_(space_),
      effort_{&budget},
      states_(space_.words),
      outputs_(space_.signalWords - space_.words) {}

uint32_t PackedGraph::labelOfStep() {
  std::vector<Number> arguments;
  const Action& action = space_.system.actions[expander_.action()];
  for (size_t i = 0; i < action.arguments.size(); ++i) arguments.push_back(expander_.argument(i));
  return labels_.add({action.event, std::move(arguments)});
}

void PackedGraph::addStarts() {
  expander_.starts(effort_, [&](const search::Word* start) {
    if (!start) throw std::logic_error("a start faults");
    requireEveryValue();
    if (const auto [node, isNew] = states_.add(start); isNew) starts_.push_back(node);
  });
  requireEveryValue();
}

void PackedGraph::requireEveryValue() const {
  if (expander_.sampled) throw Undecided("an argument or free value has too many values to list");
}

PackedGraph::Node PackedGraph::expanded(uint32_t node) {
  edges_.resize(size());
  Edges& edges = edges_[node];
  if (edges.count == kNone) {
    looks_.clear();
    expander_.expand(states_[node], effort_, [&](const search::Word* after) {
      if (!after) throw std::logic_error("a step faults where none was found to");
      const uint32_t outputs = space_.signalWords > space_.words ? outputs_.add(after + space_.words).first : 0;
      looks_.emplace_back(labelOfStep(), outputs, states_.add(after).first);
    });
    requireEveryValue();
    effort_.spend(looks_.size() + 1);
    std::sort(looks_.begin(), looks_.end());
    looks_.erase(std::unique(looks_.begin(), looks_.end()), looks_.end());
    edges = {targets_.size(), static_cast<uint32_t>(looks_.size())};
    for (const auto& [label, outputs, target] : looks_) targets_.push_back(target);
  }
  return {edges.count == 0, std::span(targets_).subspan(edges.first, edges.count)};
}

}  // namespace fsmcheck
