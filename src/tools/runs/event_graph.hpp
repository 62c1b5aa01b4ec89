// A spec's state graph, with each step labelled as a word shows it: by its event, arguments and outputs.
//
// The steps of a *listed* action are all found when a state is first looked at. Those of any other are found for the
// arguments that are asked about, so these may have any type. A plain table is its own graph, and is only sorted.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "space/state_graph.hpp"
#include "tools/runs/event_steps.hpp"
#include "tools/runs/numbering.hpp"

namespace fsmcheck {

class EventGraph {
 public:
  struct Edge {
    uint32_t call = 0;     // An action with its arguments. One that has none is the call with its own index.
    uint32_t target = 0;   // kNone if the step faults.
    uint32_t outputs = 0;  // For `outputs()`. Equal sets have equal numbers, and the empty one has 0.
    uint32_t taken = 0;    // For `transitions()`.
  };

  struct Scope {
    std::vector<bool> listed;  // By action.
    /// Unless this is null, the graph leaves out the variables on which no step, no output and not this depend.
    Term observed;
    bool keepsTransitions = false;
    uint64_t mostValues = kMostSteps;  // A choice with more values is sampled.
    bool everyArgument = true;  // If not, one step stands for those that do the same, and only `carryOut` may be used.
  };

  /// A state with more steps to list makes the graph throw Undecided.
  static constexpr uint64_t kMostSteps = 1 << 18;

  /// Whether some arguments or choices that can each be listed have more than `most` values together.
  static bool hasMoreInputsThan(const System& system, uint64_t most);
  /// Lists every action, and in that case takes a few values of each input.
  static Scope everyStep(const System& system, uint64_t most);

  /// `effort` pays for each step that is worked out, and must outlive the graph.
  EventGraph(const LoadedSpec& spec, Scope scope, search::Effort& effort);
  EventGraph(const EventGraph&) = delete;
  EventGraph& operator=(const EventGraph&) = delete;

  const EventSteps& steps() const { return steps_; }
  bool isTable() const { return !graph_; }
  bool isListed(uint32_t action) const { return scope_.listed[action]; }
  /// Whether every value of every choice has been tried, since the last `assumeComplete`.
  bool isComplete() const { return isComplete_; }
  void assumeComplete() { isComplete_ = true; }

  uint32_t callOf(uint32_t action, std::span<const Number> arguments);
  uint32_t actionOf(uint32_t call) const { return call < actionCount_ ? call : calls_[call - actionCount_].first; }
  std::span<const Number> argumentsOf(uint32_t call) const;
  /// In the order of their indices.
  const std::vector<uint32_t>& outputs(uint32_t number) const { return outputs_[number]; }
  std::span<const uint32_t> transitions(const Edge& edge) const {
    return isTable() ? std::span(&edge.taken, 1) : std::span(taken_[edge.taken]);
  }

  std::vector<uint32_t> starts();
  /// The edges of all the listed actions, or of one call. Each span is valid until the next is asked for.
  std::span<const Edge> listed(uint32_t node);
  std::span<const Edge> edges(uint32_t node, uint32_t call);
  /// Appends the actions that are not listed and may have a step from the node.
  void addUnlisted(uint32_t node, std::vector<uint32_t>& actions) const;
  /// Where an event that is ignored leaves the node.
  absl::InlinedVector<uint32_t, 4> afterIgnoring(uint32_t node);

  uint32_t nodeOf(const State& state) { return isTable() ? state[0].small() : graph_->nodeOf(state); }
  State state(uint32_t node) const { return isTable() ? State{node} : graph_->unpack(node); }
  /// Whether the scope's `observed` holds.
  bool isObserved(uint32_t node) const;

  /// The steps of `listed`, as the exact stepper carries them out from a state, in the order that they are written.
  std::vector<Step> carryOut(const State& state);
  Edge edgeOf(const Step& step);

  /// About how many words of memory the steps that have been worked out take.
  size_t weight() const;
  /// Drops them. Only the numbers of `nodes` stay in use, and they are changed to suit.
  void forget(std::span<uint32_t* const> nodes);

 private:
  struct Known {
    uint32_t first = 0;
    uint32_t count = 0;
    bool isComplete = true;
  };
  using Signals = std::vector<std::pair<uint32_t, search::Entry>>;

  void readTable();
  void compile();
  uint32_t numberOutputs(std::vector<uint32_t>& outputs);
  Edge edgeOf(search::Expander& step, uint32_t target);
  uint32_t labelOf(search::Expander& step, uint32_t source, uint32_t target);
  Known workOut(uint32_t node, uint32_t call);
  void countStep();

  const LoadedSpec& spec_;
  const Scope scope_;
  search::Effort& effort_;
  const EventSteps steps_;
  const uint32_t actionCount_;
  std::vector<uint32_t> unlisted_;
  bool isComplete_ = true;

  std::unique_ptr<search::StateGraph> graph_;  // Null for a table.
  search::Entry observed_ = search::kFalse;
  search::Entry anyOutput_ = search::kFalse;
  Signals outputSignals_;
  Signals transitionSignals_;  // Of those that an effect takes, beside its move's own.

  Numbering<std::pair<uint32_t, std::vector<Number>>> calls_;  // Those with arguments.
  Numbering<std::vector<uint32_t>> outputs_;
  Numbering<std::vector<uint32_t>> taken_;
  std::vector<Edge> labels_;  // Of the state graph's edges, with no target.
  absl::flat_hash_map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> labelNumbers_;
  absl::flat_hash_map<uint32_t, std::vector<Edge>> faults_;  // Of listed actions, by node.

  std::vector<Edge> edges_;                     // A table's, or those of the actions that are not listed.
  std::vector<uint32_t> rows_;                  // For a table, where each state's edges begin.
  absl::flat_hash_map<uint64_t, Known> known_;  // By node and call.
  absl::flat_hash_map<uint32_t, absl::InlinedVector<uint32_t, 4>> ignoring_;

  uint64_t stepsOfState_ = 0;  // Of the one that is being expanded.
  std::vector<Edge> found_;
  std::pair<uint32_t, std::vector<Number>> call_;
  std::vector<uint32_t> numbers_;
  Path path_;
};

}  // namespace fsmcheck
