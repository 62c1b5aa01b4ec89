// Follows a recorded run as the set of states that the spec may be in, and keeps count of the transitions taken.
//
// A transition counts once it lies on a run of the spec that fits the whole log. So each state carries the new ones on
// the ways to it, until it is the only state or the log ends. Nothing else of the past is kept.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "space/subsets.hpp"
#include "tools/replay/recording.hpp"
#include "tools/runs/event_graph.hpp"

namespace fsmcheck::logs {

class Follower {
 public:
  struct Position {
    uint32_t node = 0;
    std::vector<uint32_t> pending;  // In order.
  };

  struct Run {
    std::vector<Position> positions;
    bool showsSilentSteps = false;
    bool isComplete = true;  // Whether every run of the spec is followed.
  };

  Follower(const LoadedSpec& spec, const Budget& budget);

  /// With a state, silent steps are not assumed, and there are no positions if the spec does not start there.
  Run start(const std::optional<StateDemand>& state);
  /// False, with the run where it was, if no step fits.
  bool advance(Run& run, const Observation& seen);
  void finish(Run& run);
  /// Of the last `advance`.
  Refusal explain(const Run& run, const Observation& seen, std::string_view subject, std::string_view unit) const;

  /// Whether so much has been worked out that it is time to `forget`.
  bool isCrowded() const { return graph_.weight() > kRoom + spareRoom_; }
  /// `runs` are all that are still followed.
  void forget(std::span<Run* const> runs);

  const LoadedSpec& spec() const { return spec_; }
  const EventSteps& steps() const { return graph_.steps(); }
  const std::vector<bool>& taken() const { return taken_; }

  /// A step that faults, if the last `advance` met one.
  std::optional<Execution> fault;

 private:
  /// A position for each member of the set.
  struct Gathering {
    search::NodeSet set;
    std::vector<Position> positions;

    void clear() {
      set.clear();
      positions.clear();
    }
  };

  void gather(Gathering& into, Run& run, uint32_t node, std::span<const uint32_t> pending,
              std::span<const uint32_t> more);
  void addSilentSteps(Run& run);
  bool fire(Run& run, const Position& from, uint32_t action, const Observation& seen);
  void ignore(Run& run, const Position& from, const Observation& seen);
  void solve(Run& run, const Position& from, const Observation& seen);
  bool fits(uint32_t node, const Observation& seen) const;
  void noteFault(uint32_t node, uint32_t action, std::span<const Number> arguments);

  static constexpr size_t kRoom = 1 << 20;  // In words of memory.

  const LoadedSpec& spec_;
  search::Effort effort_;
  EventGraph graph_;
  size_t spareRoom_ = 0;  // For the states that runs are in, and to make compiling the spec again worth while.
  std::optional<Run> start_;
  std::vector<bool> taken_;
  Gathering closed_;
  Gathering next_;
  std::span<const Position> before_;
};

}  // namespace fsmcheck::logs
