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
  State key = step.after;
  for (size_t i = 0; matters_ && i < key.size(); ++i) {
    if (!(*matters_)[i]) key[i] = 0;
  }
  if (seen_.insert(std::move(key)).second) ends.push_back({parent, std::move(step)});
}

void RunLayer::close(const EventSteps& steps, absl::FunctionRef<bool(const Step&)> follows) {
  // Not a range loop: the layer grows.
  for (size_t next = 0; next < ends.size();) {
    const RunEnd& from = ends[next++];
    for (const uint32_t action : steps.silentActions()) {
      for (Step& step : steps.from(from.state(), action, {}, isComplete)) {
        if (step.fault || follows(step)) add(&from, std::move(step));
      }
    }
  }
  seen_ = {};
}

}  // namespace fsmcheck
