// Gives each log to the reader of its format, and sums up what the judge found.
#include "fsmcheck/replay.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "tools/cover/blame.hpp"
#include "tools/replay/formats.hpp"

namespace fsmcheck {
namespace {

logs::FieldNames fieldNames(const LoadedSpec& spec, const ReplayOptions& options) {
  logs::FieldNames names{"event", "type", "run", {"time", "timestamp", "ts"}};
  for (const model::Event& event : spec.model.events) {
    for (const model::Parameter& parameter : event.parameters) {
      if (parameter.name == names.run) names.run.clear();
      std::erase(names.time, parameter.name);
    }
  }
  if (!options.eventField.empty()) names = {options.eventField, {}, names.run, names.time};
  if (!options.runField.empty()) names.run = options.runField;
  if (!options.timeField.empty()) names.time = {options.timeField};
  const auto isDelayed = [](const model::Timeout& timeout) { return timeout.earliest > 0; };
  const model::Time& time = spec.model.time;
  const bool mindsTime = spec.system.timing || std::ranges::any_of(time.timeouts, isDelayed) || !time.delays.empty();
  if (!mindsTime || options.ignoresTime) names.time.clear();
  names.skipsStamps = options.ignoresTime;
  return names;
}

bool isCsv(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& byte : extension) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return extension == ".csv" || extension == ".tsv";
}

/// True if it is a JSON document.
bool readLog(const std::string& path, bool asCsv, const logs::FieldNames& names, logs::Judge& judge) {
  logs::Lines lines(path, judge.budget());
  std::optional<std::string_view> first = lines.next();
  while (first && trimmed(*first).empty()) first = lines.next();
  if (!first) return false;
  const bool isDocument = !asCsv && logs::beginsDocument(trimmed(*first), names, judge.events());
  lines.putBack();
  if (isDocument) {
    const uint64_t line = lines.number() + 1;
    logs::readDocument(lines.rest(), path, line, names, judge);
    return true;
  }
  lines.expectRecords();
  (asCsv ? logs::readCsv : logs::readLines)(lines, names, judge);
  return false;
}

}  // namespace

std::vector<logs::Recording> logs::readRecordings(const Spec& spec, const std::string& path,
                                                  std::optional<std::string_view> document) {
  Replay result{.spec = spec, .logs = {{path}}};
  const Budget budget;
  Judge judge(result, {}, budget);
  std::vector<Recording> recordings;
  judge.recordIn(recordings);
  const FieldNames names = fieldNames(spec.loaded(), {});
  if (document) {
    readDocument(*document, path, 1, names, judge);
  } else {
    readLog(path, isCsv(path), names, judge);
  }
  for (const Replay::Finding& finding : result.logs[0].findings) {
    if (!finding.isStale) continue;
    for (Recording& recording : recordings) {
      if (recording.name == finding.run) recording.staleness = finding.where;
    }
  }
  return recordings;
}

Replay replay(const Spec& spec, const std::vector<std::string>& logs, const ReplayOptions& options) {
  const model::Model& model = spec.loaded().model;
  const logs::FieldNames names = fieldNames(spec.loaded(), options);
  Replay result{.spec = spec, .expect = options.expect};
  SolveOptions limits = options.limits;
  if (options.interrupt) limits.interrupt = options.interrupt;
  const Budget budget(limits);
  logs::Judge judge(result, options, budget);
  for (const std::string& path : logs) {
    const Replay::Log& log = result.logs.emplace_back(Replay::Log{path});
    bool isDocument = false;
    try {
      isDocument = readLog(path, options.isCsv || isCsv(path), names, judge);
    } catch (const Undecided& reason) {
      judge.abandon(reason.what());
    }
    if (!options.runField.empty() && judge.hasOnlyUnnamedRun()) {
      result.warnings.push_back(diagnose(
          Diagnostic::Severity::Warning, {},
          fmt::format("no record that was read from {} has a '{}', so all are one run", path, options.runField)));
    }
    if (!options.timeField.empty() && !judge.hasReadTime()) {
      result.warnings.push_back(diagnose(
          Diagnostic::Severity::Warning, {},
          names.time.empty() ? fmt::format("no time is checked, since {} has no clock and no timeout", spec.path())
                             : fmt::format("no record that was read from {} has a '{}', so no time is checked", path,
                                           options.timeField)));
    }
    judge.endLog();
    result.outcome = std::max(result.outcome, log.outcome);
    if (log.runs > 0) continue;
    result.warnings.push_back(diagnose(Diagnostic::Severity::Warning, {},
                                       fmt::format("{} holds no {}", path, isDocument ? "trace" : "event")));
  }

  result.transitionCount = model.transitions.size();
  for (size_t index = 0; index < model.transitions.size(); ++index) {
    if (judge.hasTaken(index)) continue;
    const model::Transition& row = model.transitions[index];
    result.neverTaken.push_back({model.machines[row.machine].name, sourceName(model, row), eventName(model, row),
                                 model.behaviours[row.behaviour].guardText, targetName(model, row),
                                 row.place.source ? row.place.source->path() : std::string_view(),
                                 row.place.location().line});
  }
  return result;
}

}  // namespace fsmcheck
