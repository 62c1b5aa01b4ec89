// Questions about a statechart's tree, and about which of its states are active.
#include "model/chart.hpp"

namespace fsmcheck::model {

uint32_t Chart::commonAncestor(uint32_t a, uint32_t b) const {
  while (!contains(a, b)) a = nodes[a].parent;
  return a;
}

bool Chart::areOrthogonal(uint32_t a, uint32_t b) const {
  const uint32_t common = commonAncestor(a, b);
  return common != a && common != b && nodes[common].kind == Kind::Parallel;
}

Term isActive(const Model& model, const Machine& machine, uint32_t state) {
  const Chart& chart = *machine.chart;
  std::vector<Term> tests;
  while (state != kNone) {
    const Chart::Node& node = chart.nodes[state];
    const Chart::Region& region = chart.regions[node.region];
    if (node.isHistory()) return model.terms->boolean(false);
    if (region.slot != kNone) tests.push_back(node.isActiveAt(model.slots[region.slot].term));
    state = chart.nodes[region.top].parent;
  }
  return model.terms->all(tests);
}

Term Chart::Node::isActiveAt(Term value) const {
  if (endValue == firstValue + 1) return equal(value, Number(firstValue));
  return within(value, {Number(firstValue), Number(endValue - 1)});
}

Term isDone(const Chart& chart, uint32_t state, absl::FunctionRef<Term(uint32_t)> isActive) {
  const Chart::Node& node = chart.nodes[state];
  Terms& terms = isActive(state).store();
  std::vector<Term> parts;
  for (const uint32_t child : node.children) {
    if (node.kind == Chart::Kind::Parallel) {
      parts.push_back(isDone(chart, child, isActive));
    } else if (chart.nodes[child].kind == Chart::Kind::Final) {
      parts.push_back(isActive(child));
    }
  }
  if (node.kind == Chart::Kind::Final) return isActive(state);
  return node.kind == Chart::Kind::Parallel ? terms.all(parts) : terms.any(parts);
}

Term isFinished(const Chart& chart, Terms& terms, absl::FunctionRef<Term(uint32_t)> isActive) {
  std::vector<Term> ways;
  for (const uint32_t state : chart.finishing) {
    ways.push_back(chart.nodes[state].children.empty() ? isActive(state) : isDone(chart, state, isActive));
  }
  return terms.any(ways);
}

std::vector<uint32_t> activeLeaves(const Machine& machine, std::span<const Number> slots) {
  if (!machine.chart) return {static_cast<uint32_t>(slots[machine.control].small())};
  const Chart& chart = *machine.chart;
  std::vector<uint32_t> leaves;
  std::vector<uint32_t> pending = {chart.root()};
  while (!pending.empty()) {
    const Chart::Region& region = chart.regions[chart.nodes[pending.back()].region];
    pending.pop_back();
    const uint32_t leaf = region.leaves[region.slot == kNone ? 0 : slots[region.slot].small()];
    const std::vector<uint32_t>& children = chart.nodes[leaf].children;
    if (children.empty()) leaves.push_back(leaf);
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return leaves;
}

}  // namespace fsmcheck::model
