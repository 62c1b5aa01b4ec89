#include "report/html/page.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "report/ci/cases.hpp"
#include "report/equiv.hpp"
#include "report/picture/graphviz.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::report {
namespace {

/// As text, since JavaScript would round a large integer.
void writeValue(JsonWriter& json, const Value& value) {
  if (value.kind != Value::Kind::List) {
    json.value(valueText(value));
    return;
  }
  json.beginArray();
  for (const Value& item : value.items) writeValue(json, item);
  json.end();
}

void writeStep(JsonWriter& json, const TraceStep& step) {
  std::vector<uint32_t> transitions;
  std::vector<std::string> places, assumptions;
  for (const TakenTransition& taken : step.by) {
    const std::string& file = taken.location.file;
    transitions.push_back(taken.index);
    places.push_back(fmt::format("{}:{}", printable(file.substr(file.rfind('/') + 1)), taken.location.line));
  }
  assumptions.reserve(step.assumptions.size());
  for (const Diagnostic& assumption : step.assumptions) assumptions.push_back(diagnosticText(assumption, {}));
  json.beginObject().field("event", eventText(step)).field("outputs", printable(joined(step.outputs)));
  json.field("transitions", transitions).field("places", places).field("assumptions", joined(assumptions, "")).end();
}

void writeTrace(JsonWriter& json, const Diagram& diagram, const Trace& trace) {
  json.beginObject().key("columns").beginArray();
  for (const Trace::Column& column : trace.columns)
    json.beginObject().field("name", printable(column.name)).field("isMachine", column.isMachine).end();
  json.end().key("states").beginArray();
  for (const std::vector<Value>& state : trace.states) writeValue(json, {Value::Kind::List, {}, state});
  json.end().key("steps").beginArray();
  for (const TraceStep& step : trace.steps) writeStep(json, step);
  json.end().field("active", activeStates(diagram, trace)).field("loop", trace.loop);
  json.field("ending", trace.fault ? diagnosticText(*trace.fault, {}) : endingText(trace)).end();
}

void writePicture(JsonWriter& json, const Diagram& diagram) {
  const Picture picture(diagram);
  try {
    const std::string svg = rendered(picture, "svg");
    json.field("svg", svg);
  } catch (const InputError& error) {
    json.field("whyNoSvg", error.diagnostics().front().message);
    return;
  }
  json.key("arrows").beginArray();
  for (const Arrow& arrow : picture.arrows) json.value(arrow.transitions);
  json.end();
}

const char* markOf(Status status) {
  return status == Status::Passed ? "pass" : status == Status::Failed ? "fail" : "open";
}

}  // namespace

Page::Page() { json_.beginObject().key("specs").beginArray(JsonWriter::Layout::Lines); }

void Page::add(const Diagram& diagram, std::span<const Answer> answers) {
  if (answers.empty()) return;
  json_.beginObject().field("title", printable(answers.front().file) + sweepSuffix(answers.front().sweep));
  writePicture(json_, diagram);
  json_.key("queries").beginArray();
  for (const Answer& answer : answers) {
    const Result& result = answer.result;
    json_.beginObject().field("name", printable(result.name)).field("mark", markOf(statusOf(result)));
    json_.field("verdict", printable(verdictText(result)));
    if (result.comparison) {
      json_.field("details", comparisonDetails(*result.comparison, {}));
    } else if (result.trace) {
      writeTrace(json_.key("trace"), diagram, *result.trace);
    } else {
      json_.field("details", caseOf(answer).details);
    }
    json_.end();
  }
  json_.end().end();
}

void Page::add(const std::string& file, const InputError& error) {
  json_.beginObject().field("title", printable(file)).key("queries").beginArray();
  json_.beginObject().field("name", "Reading the spec").field("mark", "error");
  json_.field("verdict", "it could not be checked").field("details", caseOf(file, error).details);
  json_.end().end().end();
}

std::string Page::text(std::span<const Answer> all) {
  json_.end().field("summary", summaryLine(all, {})).end();
  // With no `<` in it, no name can end the script element.
  const std::string data = absl::StrReplaceAll(json_.take(), {{"<", "\\u003c"}});
  return absl::StrReplaceAll(
      std::string(kPageHtml),
      {{"/* page.css */", std::string(kPageCss)}, {"/* page.js */", std::string(kPageJs)}, {"/* data */", data}});
}

}  // namespace fsmcheck::report
