// What follows for a statechart's configuration from one active state.
#include "lower/chart/focus.hpp"

namespace fsmcheck::chart {

Focus::Focus(const model::Model& model, const model::Machine& machine, uint32_t state)
    : model_(model), machine_(machine), state_(state) {
  for (uint32_t above = state; above != kNone; above = chart().nodes[above].parent) {
    path_.push_back(above);
    const Chart::Node& node = chart().nodes[above];
    const uint32_t slot = chart().regions[node.region].slot;
    if (slot != kNone && node.endValue == node.firstValue + 1) {
      assume(model.slots[slot].term, terms().integer(node.firstValue));
    }
  }
}

Focus Focus::narrowedTo(uint32_t state) const {
  if (!chart().contains(state_, state)) return *this;
  Focus narrow(model_, machine_, state);
  narrow.known_.insert(known_.begin(), known_.end());
  return narrow;
}

Term Focus::isActive(uint32_t state) const {
  if (state_ == kNone) return terms().boolean(false);
  if (chart().contains(state, state_)) return terms().boolean(true);
  if (!chart().contains(state_, state) && !chart().areOrthogonal(state, state_)) return terms().boolean(false);
  const Chart::Node& node = chart().nodes[state];
  const Chart::Region& region = chart().regions[node.region];
  return isActive(region.top == chart().root() ? region.top : chart().nodes[region.top].parent) &&
         node.isActiveAt(valueOf(region));
}

Term Focus::valueOf(const Chart::Region& region) const {
  return region.slot == kNone ? terms().integer(0) : simplify(model_.slots[region.slot].term);
}

std::span<const uint32_t> Focus::children(uint32_t state) const {
  if (state_ == kNone) return {};
  const Chart::Node& node = chart().nodes[state];
  for (size_t i = 1; node.kind == Chart::Kind::Compound && i < path_.size(); ++i) {
    if (path_[i] == state) return {&path_[i - 1], 1};
  }
  return node.children;
}

}  // namespace fsmcheck::chart
