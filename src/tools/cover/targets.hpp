// What a suite may have to cover, in one numbering: the transitions, then the states, then any pairs.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "check/loaded_spec.hpp"
#include "system/goal.hpp"
#include "tools/cover/tour/step_graph.hpp"

namespace fsmcheck {

/// A statechart's state also counts as visited if a step passes through it, and a transition as taken if the start does
/// as it settles. A pair is a transition and one that its machine takes in the next step that it has a part in.
class Targets {
 public:
  static constexpr uint64_t kMaxPairs = 20'000'000;
  using Sink = absl::FunctionRef<void(uint32_t target)>;

  /// `spec` must outlive it. Throws InputError for too many pairs.
  Targets(const LoadedSpec& spec, bool withPairs);

  uint32_t size() const { return firstPair() + successors_.items().size(); }
  uint32_t firstState() const { return firstStates_.front(); }
  uint32_t firstPair() const { return firstStates_.back(); }
  uint32_t ofState(uint32_t machine, uint32_t state) const { return firstStates_[machine] + state; }
  /// Its machine and its index there.
  std::pair<uint32_t, uint32_t> stateOf(uint32_t target) const;
  /// kNone if the second does not start where the first ends.
  uint32_t ofPair(uint32_t first, uint32_t second) const;
  std::span<const uint32_t> successorsOf(uint32_t transition) const { return successors_[transition]; }
  /// Whether it is to be accounted for. What a reader added is not, nor is a history state, which is never active.
  bool isAuthored(uint32_t target) const;
  /// Whether it is a state that a step may enter and leave, which the graph need not show.
  bool mayBePassedThrough(uint32_t target) const;
  /// Whether a transition is only ever taken on the way to a settled state.
  bool isWithinStep(uint32_t transition) const;
  /// Whether a start may reach it as it settles, which no goal can see.
  bool mayComeBeforeStart(uint32_t target) const;

  Goal goalOf(uint32_t target) const;
  /// What a StepGraph must observe for `withStates`.
  std::vector<Term> observed() const;
  /// The graph with states as its marks.
  search::Network withStates(const search::StepGraph& graph) const;
  /// Gives `sink` each target that a path reaches; `execution` is that path carried out.
  void forEachReached(const Path& path, const Execution& execution, Sink sink) const;

 private:
  bool isHistory(uint32_t machine, uint32_t state) const;
  /// The state that a Takes signal says is entered.
  uint32_t ofEntry(uint32_t signal) const;
  void listSuccessors();
  void addSuccessorsInChart(const model::Transition& first);
  void forEachState(std::span<const uint32_t> taken, absl::FunctionRef<Number(uint32_t slot)> valueOf, Sink sink) const;

  const LoadedSpec& spec_;
  const model::Model& model_;
  std::vector<uint32_t> firstStates_;             // By machine, and then their end.
  std::vector<std::vector<Term>> activities_;     // By machine, for a statechart, whether each state is active.
  std::map<uint32_t, uint32_t> machinesByEntry_;  // The statecharts, by their first such signal.
  search::Lists successors_;
};

/// The product of a graph with what one machine did last, marked with its transitions and its pairs.
struct PairNetwork {
  PairNetwork(const search::Network& graph, const model::Model& model, uint32_t machine, const Targets& targets,
              const Budget& budget);

  search::Network network;
  std::vector<uint32_t> origins;  // For each edge, the graph's.
};

}  // namespace fsmcheck
