// Follows a recorded run of a spec that tracks time. A silent step may come at any instant between two records, so a
// position has a zone of clock values. Steps are the exact stepper's, from one point of each part of a zone in which
// every comparison comes out alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "system/timing.hpp"
#include "tools/replay/exact_zone.hpp"
#include "tools/replay/recording.hpp"
#include "tools/runs/event_steps.hpp"

namespace fsmcheck::logs {

class TimedFollower {
 public:
  struct Position {
    State state;  // Its clocks are 0.
    ExactZone zone;
    std::vector<uint32_t> pending;  // As in Follower.
  };

  struct Run {
    std::vector<Position> positions;
    bool showsSilentSteps = false;
    bool isComplete = true;
    bool knowsTime = false;  // Whether the time since the start must be kept exactly.
  };

  /// `spec` need not track time itself.
  explicit TimedFollower(const LoadedSpec& spec);

  /// These three are as in Follower.
  Run start(const std::optional<StateDemand>& state);
  bool advance(Run& run, const Observation& seen);
  void finish(Run& run);
  /// Makes the present time 0.
  void restartTime(Run& run) const;
  /// `subject` names the step, and `unit` follows each length of time.
  Refusal explain(Run run, const Observation& seen, std::string_view subject, std::string_view unit);

  /// Its clocks are plain variables.
  const LoadedSpec& spec() const { return spec_; }
  const EventSteps& steps() const { return steps_; }
  const std::vector<bool>& taken() const { return taken_; }

  std::optional<Execution> fault;

 private:
  class Gathering;
  using Take = absl::FunctionRef<void(const Position& from, const State& point, std::vector<Step> steps)>;

  explicit TimedFollower(std::unique_ptr<const LoadedSpec> timed);

  size_t now() const { return timing_->clocks.size(); }
  State pointOf(const Position& position) const;
  bool keepInvariants(Position& position) const;
  bool meet(Position& position, const std::optional<StateDemand>& demand) const;
  void extrapolate(const Run& run, Position& position);
  std::vector<Position> wait(Run& run, const std::optional<Number>& until);
  std::vector<Position> fire(Run& run, std::span<const Position> from, const Observation& seen);
  void forEachPart(Run& run, const Position& position, const Observation& seen, Take take);
  std::optional<Position> after(const Position& from, const State& point, const Step& step);
  bool comesEarly(uint32_t event, State point) const;

  const std::shared_ptr<const Timing> timing_;
  const LoadedSpec spec_;
  const EventSteps steps_;
  absl::flat_hash_map<uint32_t, size_t> clockOf_;  // By variable.
  std::vector<std::vector<ClockLimit>> limits_;    // By action: the comparisons that it makes.
  std::vector<uint32_t> internalActions_;
  std::vector<std::optional<Number>> largest_;  // By clock: the most that it is compared with.
  std::vector<bool> isTimer_;  // By clock: whether it may be late, so that more time on it only allows more steps.
  std::vector<bool> taken_;
};

}  // namespace fsmcheck::logs
