// fsmcheck replay: whether recorded runs obey the spec, and what they cover.
#include "report/replay.hpp"

#include "cli/lookup.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/process.hpp"

namespace fsmcheck::cli {
namespace {

constexpr Option kLogs{"LOG", "", "JSON Lines, CSV, one event a line, a saved trace or suite, or - for standard input",
                       Option::Times::AtLeastOnce};
constexpr Option kEventField{"--event-field", "NAME",
                             "The key or column that names the event, if not 'event' or 'type'"};
constexpr Option kRunField{"--run-field", "NAME", "The key or column that tells runs apart, if not 'run'"};
constexpr Option kCsv{"--csv", "", "Read each log as CSV, whatever its extension"};

Exit replayLogs(const Arguments& arguments) {
  const ReplayOptions options{arguments.text(kEventField), arguments.text(kRunField), arguments.has(kCsv),
                              &interrupted()};
  const Replay result = replay(loadSpec(arguments), arguments.all(kLogs), options);
  show(result.warnings);
  print(arguments.has(kJson) ? report::replayJson(result) : report::replayText(result, outputStyle()));
  if (result.outcome == Replay::Outcome::Unknown) return Exit::Undecided;
  return result.outcome == Replay::Outcome::Legal ? Exit::Ok : Exit::Failed;
}

}  // namespace

Command replayCommand() {
  return {
      "replay",
      "Judge recorded runs or saved traces, and list the transitions that they never take",
      {{"Arguments", {kFile, kLogs, kEventField, kRunField, kCsv, kJson}}, loadGroup()},
      {"replay tcp.fsm server.jsonl", "replay tcp.fsm events.csv --run-field connection", "replay tcp.fsm suite.json"},
      replayLogs};
}

}  // namespace fsmcheck::cli
