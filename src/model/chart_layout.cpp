// Numbers a statechart's states and divides them into regions.
#include "model/chart_layout.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::model {
namespace {

using Written = syntax::State::Kind;

bool needsChart(const syntax::Body& body) {
  for (const syntax::State& state : body.states) {
    if (state.kind != Written::Plain || !state.children.empty() || !state.initial.empty() ||
        !state.initialAction.empty() || !state.entry.empty() || !state.exit.empty()) {
      return true;
    }
  }
  if (body.table.needsChart || std::any_of(body.transitions.begin(), body.transitions.end(), syntax::needsChart))
    return true;
  return std::any_of(body.events.begin(), body.events.end(), [](const auto& event) { return event.internal; }) ||
         std::any_of(body.repetitions.begin(), body.repetitions.end(),
                     [](const syntax::Repetition& each) { return needsChart(each.body); });
}

Chart::Kind kindOf(const syntax::State& state) {
  const bool hasChildren = !state.children.empty();
  if (hasChildren && state.kind != Written::Plain && state.kind != Written::Parallel) {
    fail(state.children.front().name.place, fmt::format("'{}' is a {} state, so it cannot hold others", state.name.text,
                                                        state.kind == Written::Final ? "final" : "history"));
  }
  switch (state.kind) {
    case Written::Plain: return hasChildren ? Chart::Kind::Compound : Chart::Kind::Atomic;
    case Written::Parallel: return hasChildren ? Chart::Kind::Parallel : Chart::Kind::Atomic;
    case Written::Final: return Chart::Kind::Final;
    case Written::ShallowHistory: return Chart::Kind::ShallowHistory;
    case Written::DeepHistory: return Chart::Kind::DeepHistory;
  }
  return Chart::Kind::Atomic;
}

/// Adds the nodes within `parent`, numbering them in document order.
void addChildren(ChartLayout& layout, uint32_t parent, const std::vector<syntax::State>& children, uint32_t depth) {
  std::vector<Chart::Node>& nodes = layout.chart.nodes;
  std::vector<Chart::Region>& regions = layout.chart.regions;
  const uint32_t region = nodes[parent].region;
  nodes[parent].firstValue = regions[region].leaves.size();
  if (nodes[parent].kind != Chart::Kind::Compound && !nodes[parent].isHistory())
    regions[region].leaves.push_back(parent);

  for (const syntax::State& child : children) {
    if (depth == ChartLayout::kMaxDepth) {
      fail(child.name.place, fmt::format("states nest more than {} deep", ChartLayout::kMaxDepth));
    }
    const uint32_t index = nodes.size();
    Chart::Node& node = nodes.emplace_back(Chart::Node{kindOf(child), parent});
    node.order = index;
    node.region = region;
    if (nodes[parent].kind == Chart::Kind::Parallel && !node.isHistory()) {
      node.region = regions.size();
      regions.push_back({index, kNone, {}});
    }
    (node.isHistory() ? nodes[parent].histories : nodes[parent].children).push_back(index);
    layout.declarations.push_back(&child);
    addChildren(layout, index, child.children, depth + 1);
  }
  if (!children.empty() && nodes[parent].children.empty()) {
    fail(children.front().name.place, "a history state needs a state beside it to remember");
  }
  nodes[parent].endValue = regions[region].leaves.size();
  nodes[parent].orderEnd = nodes.size();
}

/// Puts the leaves of the root's region first and the root last.
void renumber(ChartLayout& layout) {
  Chart& chart = layout.chart;
  std::vector<uint32_t> order = chart.regions.front().leaves;
  std::vector<uint32_t> numberOf(chart.nodes.size(), kNone);
  for (uint32_t i = 0; i < order.size(); ++i) numberOf[order[i]] = i;
  for (uint32_t i = 1; i <= chart.nodes.size(); ++i) {
    const uint32_t node = i % chart.nodes.size();
    if (numberOf[node] != kNone) continue;
    numberOf[node] = order.size();
    order.push_back(node);
  }
  const auto update = [&](std::vector<uint32_t>& list) {
    for (uint32_t& node : list) node = numberOf[node];
  };
  std::vector<Chart::Node> nodes;
  std::vector<const syntax::State*> declarations;
  for (const uint32_t old : order) {
    Chart::Node& node = nodes.emplace_back(std::move(chart.nodes[old]));
    update(node.children);
    update(node.histories);
    if (node.parent == kNone) continue;
    node.parent = numberOf[node.parent];
    declarations.push_back(layout.declarations[old - 1]);
  }
  for (Chart::Region& region : chart.regions) {
    region.top = numberOf[region.top];
    update(region.leaves);
  }
  chart.nodes = std::move(nodes);
  layout.declarations = std::move(declarations);
}

}  // namespace

bool isStatechart(const syntax::Machine& machine) {
  return machine.priority != syntax::Priority::Tiers || needsChart(machine.body);
}

ChartLayout layOut(const std::vector<syntax::State>& states) {
  ChartLayout layout;
  layout.chart.nodes.push_back({Chart::Kind::Compound});
  layout.chart.regions.emplace_back();
  addChildren(layout, 0, states, 0);
  renumber(layout);
  return layout;
}

}  // namespace fsmcheck::model
