// fsmcheck replay: whether recorded runs obey the spec, and what they cover.
#include "report/replay.hpp"

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kLogs{"LOG", "", "JSON Lines, CSV, one event a line, a saved trace or suite, or - for standard input",
                       Option::Times::AtLeastOnce};
constexpr Option kEventField{"--event-field", "NAME",
                             "The key or column that names the event, if not 'event' or 'type'"};
constexpr Option kRunField{"--run-field", "NAME", "The key or column that tells runs apart, if not 'run'"};
constexpr Option kCsv{"--csv", "", "Read each log as CSV, whatever its extension"};
constexpr Option kTimeField{"--time-field", "NAME",
                            "The key or column with the time, if not 'time', 'timestamp' or 'ts'"};
constexpr Option kTimeUnit{"--time-unit", "ns|us|ms|s|min|h",
                           "The spec's unit, for times that are dates; by default ms"};
constexpr Option kStartTime{"--start-time", "TIME", "When each run starts, or 'any' time before its first record"};
constexpr Option kNoTime{"--no-time", "", "Ignore time stamps"};
constexpr Option kExpectedVerdict{"--expect", "legal|illegal|fault|0|1",
                                  "What every run must come to, as in a regression test; 0 is illegal and 1 legal"};

std::optional<Replay::Outcome> expectedOutcome(const std::string& word) {
  if (word.empty()) return std::nullopt;
  if (word == "fault") return Replay::Outcome::Fault;
  return word == "legal" || word == "1" ? Replay::Outcome::Legal : Replay::Outcome::Illegal;
}

Exit replayLogs(const Arguments& arguments) {
  const ReplayOptions options{
      .eventField = arguments.text(kEventField),
      .runField = arguments.text(kRunField),
      .isCsv = arguments.has(kCsv),
      .expect = expectedOutcome(arguments.text(kExpectedVerdict)),
      .limits = solveOptions(arguments),
      .timeField = arguments.text(kTimeField),
      .timeUnit = arguments.has(kTimeUnit) ? arguments.text(kTimeUnit) : ReplayOptions().timeUnit,
      .startTime = arguments.text(kStartTime),
      .ignoresTime = arguments.has(kNoTime)};
  const Replay result = replay(loadSpec(arguments), arguments.all(kLogs), options);
  show(result.warnings);
  print(arguments.has(kJson) ? report::replayJson(result) : report::replayText(result, outputStyle()));
  return result.fails() ? Exit::Failed : result.isOpen() ? Exit::Undecided : Exit::Ok;
}

}  // namespace

Command replayCommand() {
  return {"replay",
          "Judge recorded runs or saved traces, and list the transitions that they never take",
          {{"Arguments", {kFile, kLogs, kEventField, kRunField, kCsv, kExpectedVerdict, kJson}},
           {"Time", {kTimeField, kTimeUnit, kStartTime, kNoTime}},
           loadGroup(),
           limitGroup()},
          {"replay tcp.fsm server.jsonl", "replay tcp.fsm events.csv --run-field connection",
           "replay tcp.fsm bug.json --expect illegal"},
          replayLogs};
}

}  // namespace fsmcheck::cli
