// SARIF 2.1.0: a result for each case that has not passed.
#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "report/ci/cases.hpp"
#include "report/json_writer.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

constexpr const char* kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

std::string uriOf(const std::string& file) {
  const std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char byte : path.generic_string()) {
    const bool isPlain = absl::ascii_isalnum(byte) || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += isPlain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// A lone brace would start a placeholder, and `[a](b)` would be a link.
void writeMessage(JsonWriter& json, std::string_view key, const std::string& text) {
  json.key(key).beginObject().field("text", absl::StrReplaceAll(text, {{"{", "{{"}, {"}", "}}"}, {"](", "] ("}})).end();
}

void writeLocation(JsonWriter& json, const Location& at, const std::string& message = {}) {
  json.beginObject().key("physicalLocation").beginObject();
  json.key("artifactLocation").beginObject().field("uri", uriOf(at.file)).end();
  // GitHub shows no result without a region, so one about a whole file stands at its start.
  json.key("region").beginObject().field("startLine", std::max(at.line, 1U));
  json.field("startColumn", std::max(at.column, 1U)).end().end();
  if (!message.empty()) writeMessage(json, "message", message);
  json.end();
}

void writeState(JsonWriter& json, const Trace& trace, size_t position) {
  json.key("state").beginObject();
  for (size_t i = 0; i < trace.columns.size(); ++i)
    writeMessage(json, trace.columns[i].name, valueText(trace.states[position][i]));
  json.end();
}

/// The start stands at the result's own place, and each step at the first transition that it takes.
void writeCodeFlow(JsonWriter& json, const Trace& trace, const Location& origin) {
  // GitHub shows 1,000 places of a flow, and refuses the whole file for more than 10,000.
  constexpr size_t kStepsAtEachEnd = 499;
  json.key("codeFlows").beginArray().beginObject().key("threadFlows").beginArray().beginObject();
  json.key("locations").beginArray(kLines);
  for (size_t position = 0; position <= trace.steps.size(); ++position) {
    const bool skips = position == kStepsAtEachEnd + 1 && trace.steps.size() > 2 * kStepsAtEachEnd;
    if (skips) position = trace.steps.size() + 1 - kStepsAtEachEnd;
    const TraceStep* step = position > 0 ? &trace.steps[position - 1] : nullptr;
    const bool hasState = position < trace.states.size();
    std::string message = fmt::format("{}: {}", step ? eventText(*step) : "(start)",
                                      hasState ? joined(stateItems(trace, position)) : "it faults");
    if (skips) message.insert(0, fmt::format("({} left out) ", counted(position - kStepsAtEachEnd - 1, "step")));
    if (trace.loop && position == trace.steps.size())
      message += fmt::format("; it repeats from step {}", *trace.loop + 1);
    const bool isPlaced = step && !step->by.empty() && !step->by[0].location.file.empty();
    writeLocation(json.beginObject().key("location"), isPlaced ? step->by[0].location : origin, message);
    if (hasState) writeState(json, trace, position);
    json.field("executionOrder", position).end();
  }
  if (trace.fault && !trace.fault->location.file.empty()) {
    writeLocation(json.beginObject().key("location"), trace.fault->location, trace.fault->message);
    json.end();
  }
  json.end().end().end().end().end();
}

/// GitHub demands all three texts.
void writeRule(JsonWriter& json, const std::string& id) {
  static const std::map<std::string_view, const char*> kTitles = {{"run", "A run query has not passed"},
                                                                  {"reach", "A reach query has not passed"},
                                                                  {"check", "A check has not passed"},
                                                                  {"bad-input", "The spec has errors"},
                                                                  {"unnoticed-change", "No query notices a change"}};
  const LintRule* rule = std::ranges::find(kLintRules, id, &LintRule::name);
  const bool isLint = rule != std::end(kLintRules);
  const std::string title = isLint ? std::string(rule->summary) : kTitles.contains(id) ? kTitles.at(id) : id;
  json.beginObject().field("id", id);
  writeMessage(json, "shortDescription", title);
  writeMessage(json, "fullDescription", title + '.');
  writeMessage(json, "help",
               isLint ? "Run `fsmcheck lint` on the file for the evidence. fsmcheck's docs/lint.md explains each rule."
                      : "Run `fsmcheck check` on the file for the whole report. See fsmcheck's docs/ci.md.");
  json.end();
}

void writeResult(JsonWriter& json, const Case& each) {
  json.beginObject(kLines).field("ruleId", each.rule);
  json.field("level", each.outcome == Case::Outcome::Remark ? "note" : each.isWarning() ? "warning" : "error");
  writeMessage(json, "message", each.message + (each.trace || each.details.empty() ? "" : '\n' + each.details));
  writeLocation(json.key("locations").beginArray(), each.location);
  json.end();
  if (each.trace) writeCodeFlow(json, *each.trace, each.location);
  json.end();
}

}  // namespace

std::string sarifText(std::span<const Case> cases) {
  std::set<std::string> rules;
  for (const Case& each : cases) {
    if (each.outcome != Case::Outcome::Passed) rules.insert(each.rule);
  }
  JsonWriter json;
  json.beginObject(kLines).field("$schema", kSchema).field("version", "2.1.0");
  json.key("runs").beginArray(kLines).beginObject(kLines);
  json.key("tool").beginObject().key("driver").beginObject().field("name", "fsmcheck").key("rules").beginArray(kLines);
  for (const std::string& rule : rules) writeRule(json, rule);
  json.end().end().end();
  json.field("columnKind", "unicodeCodePoints").key("results").beginArray(kLines);
  for (const Case& each : cases) {
    if (each.outcome != Case::Outcome::Passed) writeResult(json, each);
  }
  return json.end().end().end().end().take();
}

}  // namespace fsmcheck::report
