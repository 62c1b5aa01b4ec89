// Takes the records of logs one by one, sorts them into runs, and says why a run stops.
#pragma once

#include <optional>
#include <string>

#include <absl/container/node_hash_map.h>

#include "fsmcheck/replay.hpp"
#include "tools/replay/follower.hpp"
#include "tools/replay/time_stamps.hpp"
#include "tools/replay/timed_follower.hpp"

namespace fsmcheck::logs {

class Judge {
 public:
  /// It writes to the last of the result's logs.
  Judge(Replay& result, const ReplayOptions& options, const Budget& budget);

  const LoadedSpec& spec() const { return spec_; }
  const EventReader& events() const { return events_; }
  bool isOutput(std::string_view name) const { return outputs_.contains(name); }
  bool hasTaken(uint32_t transition) const {
    return (follower_ && follower_->taken()[transition]) || (timed_ && timed_->taken()[transition]);
  }
  /// In this log.
  bool hasReadTime() const { return hasReadTime_; }

  /// Keeps every run from now on.
  void recordIn(std::vector<Recording>& recordings) { recordings_ = &recordings; }

  /// The records from here to `endTrace` are one run, which begins in `state` if that is not null.
  void beginTrace(const std::string& name, uint64_t line, const RecordedState* state);
  void endTrace();
  /// False if the rest of the log cannot matter.
  bool take(const Record& record);
  /// The rest of the log is not read, so each run that has not stopped is open.
  void abandon(const std::string& reason);
  const Budget& budget() const { return budget_; }
  bool hasOnlyUnnamedRun() const { return runs_.size() == 1 && runs_.contains(""); }
  void endLog();

 private:
  struct Run {
    std::string name;
    Follower::Run followed;
    uint64_t steps = 0;
    bool hasStopped = false;
    size_t recording = 0;
    std::optional<TimedFollower::Run> timed;  // In place of `followed`.
    std::optional<Stamp> origin;              // The stamp of the time 0.
    Number time;                              // Of its last stamp.
  };

  Run& runOf(std::string_view name);
  /// Calls `use` with the run's follower, and the run as that has it.
  template <class Use>
  auto follow(Run& run, const Use& use) {
    return run.timed ? use(*timed_, *run.timed) : use(*follower_, run.followed);
  }
  TimedFollower& timed() { return timed_ ? *timed_ : timed_.emplace(spec_); }
  std::optional<Stamp> stampOf(Run& run, const Record& record);
  bool judge(Run& run, const Record& record);
  void observe(const Record& record);
  void noteUnknownEvent(const Record& record, std::string_view event);
  StateDemand demandOf(const RecordedState& state);
  void explainRefusal(Run& run, const Record& record);
  std::string subjectOf(const Record& record) const;
  std::string causeOfRefusal(const Record& record, const EventSteps& steps, const std::vector<State>& states) const;
  /// Null if the log has enough findings.
  Replay::Finding* stop(Run& run, const Record& record, Replay::Outcome outcome, bool isStale = false);
  void describeStates(Replay::Finding& finding, const EventSteps& steps, const Refusal& refusal) const;

  Replay& result_;
  const LoadedSpec& spec_;
  const Budget& budget_;
  EventReader events_;
  absl::flat_hash_map<std::string_view, uint32_t> outputs_;
  std::optional<StateReader> states_;
  std::optional<Follower> follower_;  // Unless the spec tracks time.
  std::optional<TimedFollower> timed_;
  const std::string timeUnit_;
  const Number unitsPerSecond_;
  const std::string startTime_;
  bool hasReadTime_ = false;
  absl::node_hash_map<std::string, Run> runs_;
  Run* current_ = nullptr;
  std::vector<Recording>* recordings_ = nullptr;
  bool isInTrace_ = false;
  bool hasWarnedOfFault_ = false;
  bool hasWarnedOfUnknownEvent_ = false;  // In this log.
  Observation seen_;
  std::vector<ArgumentText> arguments_;
};

}  // namespace fsmcheck::logs
