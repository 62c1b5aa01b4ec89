// Judges recorded runs against a spec.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct Replay {
  /// In order of weight.
  enum class Outcome : uint8_t {
    Legal,
    Unknown,  ///< None of the runs that were followed takes the step, but there were too many to follow them all.
    Fault,    ///< The spec faults there.
    Illegal,
  };

  /// The first step of a run that is not known to be legal.
  struct Finding {
    Outcome outcome = Outcome::Illegal;
    Diagnostic where;   ///< Its place in the log, and the cause.
    std::string run;    ///< Empty if the log does not name its runs.
    uint64_t step = 0;  ///< Counted from 1 within the run; 0 is its start.
    std::optional<std::string> event;
    Trace before;                      ///< A state that the spec may be in there, as a trace with no steps.
    size_t stateCount = 0;             ///< How many such states there are.
    std::vector<std::string> allowed;  ///< The events that they allow.
    std::optional<Diagnostic> fault;
    std::optional<Diagnostic> deadline;  ///< What keeps time from passing until its stamp.
    bool isStale = false;                ///< It names an event, a state or a value that the spec does not have at all.
  };

  struct Log {
    static constexpr size_t kMaxFindings = 20;

    std::string path;
    Outcome outcome = Outcome::Legal;
    uint64_t runs = 0;
    uint64_t steps = 0;  ///< Those that were legal.
    uint64_t stoppedRuns = 0;
    std::vector<Finding> findings;       ///< For the first few of those.
    uint64_t unexpectedRuns = 0;         ///< Those that are known not to come to what is expected, by default `Legal`.
    std::vector<std::string> legalRuns;  ///< The names of the first few of those that are legal.
    uint64_t undecidedRuns = 0;
    bool fails = false;  ///< It has such a run, or none at all though something is expected.
  };

  /// The names in it are views into `spec`, as in Coverage.
  struct Transition {
    std::string_view machine;
    std::string_view source;
    std::optional<std::string_view> event;
    std::string_view guard;
    std::string_view target;
    std::string_view file;
    uint32_t line = 0;
  };

  Spec spec;
  Outcome outcome = Outcome::Legal;
  std::optional<Outcome> expect;
  std::vector<Log> logs;
  size_t transitionCount = 0;
  std::vector<Transition> neverTaken;  ///< By any run of the spec that fits a log, up to its first illegal step.
  std::vector<Diagnostic> warnings;

  bool fails() const {
    return std::any_of(logs.begin(), logs.end(), [](const Log& log) { return log.fails; });
  }
  bool isOpen() const {
    return std::any_of(logs.begin(), logs.end(), [](const Log& log) { return log.undecidedRuns > 0; });
  }
};

struct ReplayOptions {
  std::string eventField;  ///< The key or column that names the event; by default `event`, or else `type`.
  std::string runField;    ///< The one that says which run a record belongs to; by default `run`.
  bool isCsv = false;      ///< Whatever the log's extension.
  /// Once this is true the reading stops, and what is left is unknown.
  const std::atomic<bool>* interrupt = nullptr;
  /// What each run is to come to, as in a regression test. There must then be a run, and it must not be stale.
  std::optional<Replay::Outcome> expect;
  SolveOptions limits;          ///< Its timeout and its memory limit hold for all the logs together.
  std::string timeField;        ///< The one with the time stamp; by default `time`, `timestamp` or `ts`.
  std::string timeUnit = "ms";  ///< Of the spec's own times, for stamps that are dates: ns, us, ms, s, min or h.
  std::string startTime;        ///< The stamp at which each run starts, or `any`. The default depends on the stamps.
  bool ignoresTime = false;
};

/// Reads each log as a stream; the path `-` is standard input. Throws InputError for one that cannot be read.
Replay replay(const Spec& spec, const std::vector<std::string>& logs, const ReplayOptions& options = {});

}  // namespace fsmcheck
