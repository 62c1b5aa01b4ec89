// The zone graph as an untimed system, so that any engine can look for a trace or a loop in it. Extrapolation keeps it
// finite, and keeps its loops (Li 2009).
//
// A node is a position: a location with clock values at which its wait may end, and at which the goal's state terms
// have one value.
#pragma once

#include "engine/engine.hpp"
#include "zones/positions.hpp"

namespace fsmcheck::zones {

class Unfolding {
 public:
  struct Settings {
    bool bisimilar = false;
    bool pauses = false;  // Whether some wait does, so that a path's length is not its number of steps.
    /// Whether a loop counts only if time grows in it. A spare clock ticks for that, which makes the graph larger.
    bool ticks = false;

    bool operator==(const Settings&) const = default;
  };

  /// `goal` is a TraceGoal. The references must outlive it.
  Unfolding(const Skeleton& skeleton, const ClockMaxima& maxima, const Goal& goal, Settings settings,
            search::Effort& effort);

  /// Builds the graph breadth first, until that many nodes have their arrows. It stops, and answers false, once it
  /// turns out that other settings are needed.
  bool grow(uint64_t nodes, Headway& headway);
  Settings needed() const;
  bool isGrown() const { return expanded_ == size(); }

  /// The graph, and the goal as it reads there.
  std::pair<System, Goal> untimed() const;
  uint32_t size() const { return nodes_.size(); }
  /// Whether the graph has every run, of any length.
  bool isWhole() const { return !isCut_; }
  const Automaton& automaton() const { return automaton_; }

  /// Whether the loop of a path of that system can plainly be repeated so that time grows without bound.
  bool letsTimeDiverge(const Path& path);
  /// The timed system's path that one of that system stands for.
  Path original(const Path& path);

 private:
  struct Node {
    uint32_t location = 0;
    Zone zone;
    Phase phase;
    const Residual* state = nullptr;
    uint64_t steps = 0;  // Counted only where pauses would upset a bound.

    bool operator==(const Node&) const = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Node& node) {
      return Hash::combine(std::move(hash), node.location, node.zone, node.phase, node.state, node.steps);
    }
  };
  struct Arrow {
    uint32_t source = 0;
    uint32_t target = 0;  // kNone if it faults.
    uint32_t place = 0;   // Of its edge; kNone for a pause.
    const Residual* step = nullptr;
    bool ticks = false;
  };

  Watch watch() const;
  /// Adds the nodes at which a position that begins in the zone may end, and gives each to `take`.
  void settle(uint32_t location, Zone zone, const Phase& phase, uint64_t steps, absl::FunctionRef<void(uint32_t)> take);
  void expand(uint32_t index);
  void addPauses(uint32_t index);
  Edge edgeOf(const Arrow& arrow);

  const Skeleton& skeleton_;
  const Goal& goal_;
  const TraceGoal& trace_;
  const Settings settings_;
  const int64_t tick_;
  search::Effort& effort_;
  const bool countsSteps_;
  Positions positions_;
  Automaton& automaton_;

  absl::node_hash_map<Node, uint32_t> numbers_;
  std::vector<const Node*> nodes_;
  uint32_t starts_ = 0;
  uint32_t expanded_ = 0;
  uint32_t levelEnd_ = 0;
  uint64_t depth_ = 0;
  std::vector<Arrow> arrows_;  // In order of source.
  bool isCut_ = false;
  bool hasPaused_ = false;
};

}  // namespace fsmcheck::zones
