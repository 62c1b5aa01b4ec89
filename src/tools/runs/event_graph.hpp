// A spec's states by number, and the steps that a given event takes between them, each worked out once. A plain table
// is its own graph, and is only put in order of source.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "tools/runs/event_steps.hpp"
#include "tools/runs/numbering.hpp"

namespace fsmcheck {

class EventGraph {
 public:
  struct Edge {
    uint32_t action = 0;
    uint32_t target = 0;   // kNone if the step faults.
    uint32_t outputs = 0;  // For `outputs()`. Equal sets have equal numbers, and the empty one has 0.
    uint32_t taken = 0;    // For `transitions()`.
  };

  /// The variables that are not `kept` stay at one value. By default all are.
  explicit EventGraph(const LoadedSpec& spec, std::vector<bool> kept = {});

  const EventSteps& steps() const { return steps_; }
  bool isTable() const { return !rows_.empty(); }

  std::vector<uint32_t> starts();
  /// Appends the actions that may have a step from the node, silent ones too, in order.
  void addActions(uint32_t node, std::vector<uint32_t>& actions) const;
  /// Valid until the next call. None for the action kNone.
  std::span<const Edge> edges(uint32_t node, uint32_t action, std::span<const Number> arguments = {});

  /// Where an event that is ignored leaves the node.
  absl::InlinedVector<uint32_t, 4> afterIgnoring(uint32_t node);

  uint32_t nodeOf(State state);
  State state(uint32_t node) const { return isTable() ? State{node} : states_[node]; }
  bool accepts(uint32_t node) const;
  /// In the order of their indices.
  const std::vector<uint32_t>& outputs(uint32_t number) const { return outputs_[number]; }
  std::span<const uint32_t> transitions(const Edge& edge) const {
    return isTable() ? std::span(&edge.taken, 1) : std::span(taken_[edge.taken]);
  }

  /// About how many words of memory the steps that have been worked out take.
  size_t weight() const;
  /// Drops them. Only the numbers of `nodes` stay in use, and they are changed to suit.
  void forget(std::span<uint32_t* const> nodes);

  /// Cleared once some value of a choice has been left out.
  bool isComplete = true;

 private:
  struct Known {
    uint32_t first = 0;
    uint32_t count = 0;
    bool isComplete = true;
  };

  void readTable();
  uint32_t numberOutputs(std::vector<uint32_t> outputs);
  Known workOut(uint32_t node, uint32_t action, std::span<const Number> arguments);

  const LoadedSpec& spec_;
  EventSteps steps_;
  std::vector<bool> kept_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> rows_;  // For a table, where each state's edges begin.
  Numbering<std::vector<uint32_t>> outputs_;

  Numbering<State> states_;
  Numbering<std::vector<uint32_t>> taken_;
  Numbering<std::vector<Number>> arguments_;
  std::vector<Number> scratch_;
  absl::flat_hash_map<std::pair<uint64_t, uint32_t>, Known> known_;  // By node and action, then arguments.
  absl::flat_hash_map<uint32_t, absl::InlinedVector<uint32_t, 4>> ignoring_;
};

}  // namespace fsmcheck
