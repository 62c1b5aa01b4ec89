#include "tools/runs/run_layer.hpp"

#include <algorithm>

namespace fsmcheck {

std::vector<const RunEnd*> RunEnd::way() const {
  std::vector<const RunEnd*> ends;
  for (const RunEnd* end = this; end; end = end->parent) ends.push_back(end);
  std::reverse(ends.begin(), ends.end());
  return ends;
}

RunLayer RunLayer::next() const {
  RunLayer layer(mostStates_, matters_);
  layer.isComplete = isComplete;
  return layer;
}

void RunLayer::addStarts(const EventSteps& steps) {
  for (State& state : steps.starts(isComplete)) add(nullptr, {.after = std::move(state)});
}

void RunLayer::add(const RunEnd* parent, Step step) {
  if (step.fault) {
    if (!faulting) faulting = RunEnd{parent, std::move(step)};
    return;
  }
  if (ends.size() == mostStates_) {
    isComplete = false;
    return;
  }
  if (indices_.try_emplace(keyOf(step.after), ends.size()).second) ends.push_back({parent, std::move(step)});
}

State RunLayer::keyOf(State state) const {
  for (size_t i = 0; matters_ && i < state.size(); ++i) {
    if (!(*matters_)[i]) state[i] = 0;
  }
  return state;
}

uint32_t RunLayer::indexOf(const State& state) const {
  const auto found = indices_.find(keyOf(state));
  return found == indices_.end() ? kNone : found->second;
}

void RunLayer::close(const EventSteps& steps, absl::FunctionRef<bool(const Step&)> follows) {
  // Not a range loop: the layer grows.
  for (size_t next = 0; next < ends.size();) {
    const RunEnd& from = ends[next++];
    for (Step& step : steps.silentFrom(from.state(), isComplete)) {
      if (step.fault || follows(step)) add(&from, std::move(step));
    }
  }
}

}  // namespace fsmcheck
