// Laying out and reading the memories of history states.
#include "lower/chart/history.hpp"

#include <algorithm>

#include "lower/chart/domain.hpp"
#include "lower/chart/hidden.hpp"

namespace fsmcheck::chart {
namespace {

Memory addMemory(const model::Machine& machine, uint32_t history, System& system) {
  const Chart& chart = *machine.chart;
  const uint32_t parent = chart.nodes[history].parent;
  const Chart::Node& node = chart.nodes[parent];
  const bool deep = chart.nodes[history].kind == Chart::Kind::DeepHistory;
  const std::string name = machine.name + "." + machine.states[history].name;
  const bool byLeaf = deep || node.kind == Chart::Kind::Parallel;
  Memory memory;
  memory.value = addHiddenNumber(system, name, byLeaf ? node.endValue - node.firstValue : node.children.size());
  for (uint32_t index = 0; deep && index < chart.regions.size(); ++index) {
    const Chart::Region& region = chart.regions[index];
    if (region.slot == kNone || region.top == parent || !chart.contains(parent, region.top)) continue;
    memory.regions[index] =
        addHiddenNumber(system, name + "." + machine.states[region.top].name, region.leaves.size() - 1);
  }
  return memory;
}

}  // namespace

Memories addMemories(const model::Model& model, const model::Machine& machine, System& system) {
  const Chart& chart = *machine.chart;
  Memories memories;
  const auto use = [&](const std::vector<uint32_t>& targets) {
    for (const uint32_t target : targets) {
      if (chart.nodes[target].isHistory() && !memories.contains(target)) {
        memories[target] = addMemory(machine, target, system);
      }
    }
  };
  for (const Chart::Node& node : chart.nodes) use(node.initial);
  for (const Chart::Route& route : chart.routes) use(route.targets);
  for (const std::vector<uint32_t>& start : chart.starts) use(start);

  for (uint32_t i = 0; i < chart.routes.size() && !memories.empty(); ++i) {
    const uint32_t domain = domainOf(model, chart, chart.firstTransition + i);
    for (const uint32_t target : chart.routes[i].targets) {
      // Such a transition may enter states that it did not exit, and through them the histories of those.
      const bool fromWithin = chart.nodes[target].isHistory() && chart.contains(chart.nodes[target].parent, domain);
      for (auto& [history, memory] : memories) {
        if (fromWithin && chart.contains(chart.nodes[target].parent, history)) memory.readWhileActive = true;
        if (target == domain && target == chart.nodes[history].parent) memory.readWhileActive = true;
      }
    }
  }
  return memories;
}

Term remembers(const Chart& chart, uint32_t history, Term value, uint32_t state) {
  const Chart::Node& parent = chart.nodes[chart.nodes[history].parent];
  if (chart.nodes[history].kind == Chart::Kind::ShallowHistory) {
    const auto child = std::find(parent.children.begin(), parent.children.end(), state);
    return child == parent.children.end() ? value.store().boolean(false)
                                          : equal(value, Number(child - parent.children.begin() + 1));
  }
  const Chart::Node& node = chart.nodes[state];
  return within(value, {Number(node.firstValue - parent.firstValue + 1), Number(node.endValue - parent.firstValue)});
}

}  // namespace fsmcheck::chart
