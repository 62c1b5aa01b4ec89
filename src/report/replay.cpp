#include "report/replay.hpp"

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/table.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

const char* replayOutcomeName(Replay::Outcome outcome) {
  switch (outcome) {
    case Replay::Outcome::Legal: return "legal";
    case Replay::Outcome::Illegal: return "illegal";
    case Replay::Outcome::Fault: return "fault";
    case Replay::Outcome::Unknown: break;
  }
  return "unknown";
}

std::string findingText(const Replay::Finding& finding, std::optional<Replay::Outcome> expect, const Style& style) {
  Diagnostic where = finding.where;
  const std::string step = finding.step == 0 ? "the start" : fmt::format("step {}", finding.step);
  where.message = fmt::format("{}{}{}: {}", step, finding.run.empty() ? "" : " of ", finding.run, where.message);
  if (finding.outcome == Replay::Outcome::Unknown) where.severity = Diagnostic::Severity::Warning;
  if (finding.outcome == expect && !finding.isStale) where.severity = Diagnostic::Severity::Note;
  if (finding.outcome == expect && finding.isStale)
    where.hint = "the trace is out of date and tests nothing: save it again, or edit it";
  std::string text = diagnosticText(std::move(where), style);
  if (finding.stateCount > 0) {
    std::vector<std::string> state = stateItems(finding.before, 0);
    if (finding.stateCount > 1) state.push_back(fmt::format("or {}", counted(finding.stateCount - 1, "other state")));
    text += labelledList("  State:   ", std::move(state), style);
    text += finding.allowed.empty() ? "  No event is allowed.\n" : labelledList("  Allowed: ", finding.allowed, style);
  }
  if (finding.deadline) text += diagnosticText(*finding.deadline, style);
  return finding.fault ? text + diagnosticText(*finding.fault, style) : text;
}

std::string logText(const Replay::Log& log, std::optional<Replay::Outcome> expect, const Style& style) {
  const std::string mark = log.fails               ? style.paint(Ink::Bad, "FAIL")
                           : log.undecidedRuns > 0 ? style.paint(Ink::Doubtful, "OPEN")
                                                   : style.paint(Ink::Good, "PASS");
  std::string text =
      fmt::format("{}  {}  {}", mark, style.paint(Ink::Bold, printable(log.path)), counted(log.steps, "legal step"));
  if (log.runs > 1) text += fmt::format(" in {}", counted(log.runs, "run"));
  if (log.runs > 1 && log.stoppedRuns > 0)
    text += fmt::format(", of which {}", counted(log.stoppedRuns, "stops", "stop"));
  if (expect) text += fmt::format("; expected: {}", replayOutcomeName(*expect));
  text += '\n';
  for (const std::string& name : log.legalRuns) {
    text += fmt::format("  {} is legal to its end.\n", name.empty() ? "The run" : printable(name));
  }
  for (const Replay::Finding& finding : log.findings) text += findingText(finding, expect, style);
  return text;
}

std::string coverageText(const Replay& replay, const Style& style) {
  constexpr size_t kMostListed = 40;
  const size_t missed = replay.neverTaken.size();
  const std::string all = counted(replay.transitionCount, "transition");
  if (missed == 0) return fmt::format("{}: all taken\n", all);
  Table table;
  for (size_t i = 0; i < std::min(missed, kMostListed); ++i) {
    const Replay::Transition& row = replay.neverTaken[i];
    const std::string guard = row.guard.empty() ? "" : fmt::format(" [{}]", row.guard);
    table.add({{printable(fmt::format("{}:{}", row.file, row.line)), Ink::Dim},
               {printable(fmt::format("{}: {}{}{}{} -> {}", row.machine, row.source, row.event ? " + " : "",
                                      row.event.value_or(""), guard, row.target))}});
  }
  return fmt::format("{}: {}\n{}{}", all, counted(missed, "never taken", "never taken"), table.text(style, 2),
                     missed > kMostListed
                         ? fmt::format("  and {}, which --json lists\n", counted(missed - kMostListed, "more", "more"))
                         : "");
}

void write(JsonWriter& json, const Replay::Finding& finding) {
  json.beginObject(kLines)
      .field("verdict", replayOutcomeName(finding.outcome))
      .field("line", finding.where.location.line);
  json.field("run", finding.run.empty() ? std::nullopt : std::optional(finding.run)).field("step", finding.step);
  json.field("event", finding.event).field("message", finding.where.message).field("allowed", finding.allowed);
  json.key("state").beginObject();
  for (size_t i = 0; i < finding.before.columns.size(); ++i) {
    report::write(json.key(finding.before.columns[i].name), finding.before.states[0][i]);
  }
  json.end();
  if (finding.deadline) report::write(json.key("deadline"), *finding.deadline);
  if (finding.isStale) json.field("stale", true);
  if (finding.fault) report::write(json.key("fault"), *finding.fault);
  json.end();
}

}  // namespace

std::string replayText(const Replay& replay, const Style& style) {
  std::string text;
  for (const Replay::Log& log : replay.logs) text += logText(log, replay.expect, style);
  if (replay.expect.value_or(Replay::Outcome::Legal) != Replay::Outcome::Legal) return text;
  return text + '\n' + coverageText(replay, style);
}

std::string replayJson(const Replay& replay) {
  JsonWriter json;
  json.beginObject(kLines)
      .field("verdict", replayOutcomeName(replay.outcome))
      .field("ok", !replay.fails() && !replay.isOpen());
  if (replay.expect) json.field("expect", replayOutcomeName(*replay.expect));
  json.key("logs").beginArray(kLines);
  for (const Replay::Log& log : replay.logs) {
    json.beginObject(kLines).field("file", log.path).field("verdict", replayOutcomeName(log.outcome));
    json.field("runs", log.runs).field("steps", log.steps).field("stopped", log.stoppedRuns);
    if (replay.expect) json.field("unexpected", log.unexpectedRuns);
    json.key("findings").beginArray(kLines);
    for (const Replay::Finding& finding : log.findings) write(json, finding);
    json.end().end();
  }
  json.end().field("transitions", replay.transitionCount).key("never_taken").beginArray(kLines);
  for (const Replay::Transition& row : replay.neverTaken) {
    json.beginObject().field("machine", row.machine).field("source", row.source).field("event", row.event);
    if (!row.guard.empty()) json.field("guard", row.guard);
    json.field("target", row.target);
    if (row.file != replay.spec.path()) json.field("file", row.file);
    json.field("line", row.line).end();
  }
  return json.end().end().take();
}

}  // namespace fsmcheck::report
