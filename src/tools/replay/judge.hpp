// Takes the records of logs one by one, sorts them into runs, and says why a run stops.
#pragma once

#include <optional>
#include <string>

#include <absl/container/node_hash_map.h>

#include "fsmcheck/replay.hpp"
#include "tools/replay/follower.hpp"

namespace fsmcheck::logs {

class Judge {
 public:
  /// It writes to the last of the result's logs.
  Judge(Replay& result, const Budget& budget);

  const LoadedSpec& spec() const { return spec_; }
  const EventReader& events() const { return events_; }
  bool isOutput(std::string_view name) const { return outputs_.contains(name); }
  const std::vector<bool>& taken() const { return follower_.taken(); }

  /// Keeps every run from now on.
  void recordIn(std::vector<Recording>& recordings) { recordings_ = &recordings; }

  /// The records from here to `endTrace` are one run, which begins in `state` if that is not null.
  void beginTrace(const std::string& name, uint64_t line, const RecordedState* state);
  void endTrace();
  /// False if the rest of the log cannot matter.
  bool take(const Record& record);
  bool hasOnlyUnnamedRun() const { return runs_.size() == 1 && runs_.contains(""); }
  void endLog();

 private:
  struct Run {
    std::string name;
    Follower::Run followed;
    uint64_t steps = 0;
    bool hasStopped = false;
    size_t recording = 0;
  };

  Run& runOf(std::string_view name);
  bool judge(Run& run, const Record& record);
  void observe(const Record& record);
  void noteUnknownEvent(const Record& record, std::string_view event);
  StateDemand demandOf(const RecordedState& state);
  void explainRefusal(Run& run, const Record& record);
  std::string causeOfRefusal(const Record& record, const std::vector<State>& states) const;
  /// Null if the log has enough findings.
  Replay::Finding* stop(Run& run, const Record& record, Replay::Outcome outcome, bool isStale = false);
  void describeStates(Replay::Finding& finding, const std::vector<State>& states) const;

  Replay& result_;
  const LoadedSpec& spec_;
  const Budget& budget_;
  EventReader events_;
  absl::flat_hash_map<std::string_view, uint32_t> outputs_;
  std::optional<StateReader> states_;
  Follower follower_;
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
