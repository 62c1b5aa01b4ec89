// Where all the runs of a spec are after the same events, with a way back from each state. It uses the exact stepper
// and nothing of search's, since it is the judge of the words that a search over subsets finds.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include "tools/runs/event_steps.hpp"

namespace fsmcheck {

/// The end of a run.
struct RunEnd {
  const RunEnd* parent = nullptr;
  Step step;  // From the parent. At a start, or after an event that was ignored, it has only the state.

  const State& state() const { return step.after; }
  /// From its start to here.
  std::vector<const RunEnd*> way() const;
};

class RunLayer {
 public:
  /// Runs are told apart by the variables that `matters` marks, or by all if it is null.
  RunLayer(size_t mostStates, const std::vector<bool>* matters) : mostStates_(mostStates), matters_(matters) {}

  /// An empty one, for the event that follows.
  RunLayer next() const;

  void addStarts(const EventSteps& steps);
  void add(const RunEnd* parent, Step step);
  /// Adds where the silent steps that `follows` lead.
  void close(const EventSteps& steps, absl::FunctionRef<bool(const Step&)> follows);

  /// What tells a state apart.
  State keyOf(State state) const;
  /// Among `ends`, or kNone.
  uint32_t indexOf(const State& state) const;
  bool holds(const RunEnd& end) const {
    const uint32_t index = indexOf(end.state());
    return index != kNone && &ends[index] == &end;
  }

  std::deque<RunEnd> ends;  // The nearest first.
  std::optional<RunEnd> faulting;
  bool isComplete = true;  // Whether every run is followed.

 private:
  size_t mostStates_;
  const std::vector<bool>* matters_;
  absl::flat_hash_map<State, uint32_t> indices_;
};

}  // namespace fsmcheck
