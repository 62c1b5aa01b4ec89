#include "tools/paths/packed_graph.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "tools/runs/numbering.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck {
namespace {

search::View everythingShown(const LoadedSpec& spec) {
  search::View view{.slice = false, .mostValues = 1 << 18};
  for (uint32_t i = 0; i < spec.model.outputs.size(); ++i)
    view.observed.push_back(spec.system.terms->leaf(Role::Output, i));
  return view;
}

}  // namespace

std::unique_ptr<PackedGraph> PackedGraph::of(const LoadedSpec& spec, const Budget& budget) {
  if (shownSlots(spec.model).size() < spec.system.variables.size()) return nullptr;
  std::unique_ptr<PackedGraph> graph(new PackedGraph(spec, budget));
  const auto& compounds = graph->space_.compounds;
  if (std::any_of(compounds.begin(), compounds.end(), [](const auto& each) { return !each.arguments.empty(); }))
    return nullptr;
  graph->labelRules();
  graph->addStarts();
  return graph;
}

PackedGraph::PackedGraph(const LoadedSpec& spec, const Budget& budget)
    : space_(spec.system, everythingShown(spec)),
      expander_(space_),
      effort_{&budget},
      states_(space_.words),
      outputs_(space_.signalWords - space_.words) {}

void PackedGraph::labelRules() {
  Numbering<std::pair<uint32_t, std::vector<Number>>> labels;
  labels_.reserve(space_.rules.size());
  for (const search::Rule& rule : space_.rules) {
    const Action& action = space_.system.actions[rule.action];
    const Firing firing{.inputs = space_.inputs[rule.inputs]};
    std::vector<Number> arguments;
    for (const Term argument : action.arguments) arguments.push_back(firing.valueOf(argument));
    labels_.push_back(labels.add({action.event, std::move(arguments)}));
  }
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
      looks_.emplace_back(labels_[expander_.visibleRule()], outputs, states_.add(after).first);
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
