#include "report/html/page.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "fsmcheck/diagram.hpp"
#include "report/ci/cases.hpp"
#include "report/equiv.hpp"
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

/// For each step, what it receives and then what it sends.
std::vector<std::vector<std::string>> messagesByStep(const Trace& trace) {
  std::vector<std::vector<std::string>> lines(trace.steps.size());
  for (const TraceMessage& message : trace.messages) {
    for (const TraceMessage::Receipt& each : message.receipts) {
      lines[each.step].push_back(
          fmt::format("sent by {} at step {}", printable(message.sender), message.sent ? *message.sent + 1 : 0));
    }
    if (!message.sent) continue;
    lines[*message.sent].push_back(printable(
        fmt::format("sends {}.{}{}", message.channel, message.value.text, message.isLost ? ", which is lost" : "")));
  }
  return lines;
}

void writeStep(JsonWriter& json, const TraceStep& step, const std::vector<std::string>& messages) {
  std::vector<uint32_t> transitions;
  std::vector<std::string> assumptions;
  transitions.reserve(step.by.size());
  for (const TakenTransition& taken : step.by) transitions.push_back(taken.index);
  assumptions.reserve(step.assumptions.size());
  for (const Diagnostic& assumption : step.assumptions) assumptions.push_back(diagnosticText(assumption, {}));
  json.beginObject().field("event", eventText(step)).field("outputs", printable(joined(step.outputs)));
  json.field("messages", messages)
      .field("transitions", transitions)
      .field("assumptions", joined(assumptions, ""))
      .end();
}

std::string placeText(const Location& location) {
  return fmt::format("{}:{}", printable(location.file.substr(location.file.rfind('/') + 1)), location.line);
}

/// The machine, place and source line of each transition that some trace takes.
void writeTaken(JsonWriter& json, const Spec& spec, std::span<const Answer> answers) {
  constexpr size_t kLongestLine = 300;  // A minified file is all one line.
  std::set<uint32_t> written;
  json.beginObject();
  for (const Answer& answer : answers) {
    if (!answer.result.trace || answer.result.comparison) continue;
    for (const TraceStep& step : answer.result.trace->steps) {
      for (const TakenTransition& taken : step.by) {
        if (!written.insert(taken.index).second) continue;
        json.key(std::to_string(taken.index)).beginObject().field("machine", printable(taken.machine));
        json.field("place", placeText(taken.location));
        json.field("line", printable(sourceLineOf(spec, taken.index).substr(0, kLongestLine))).end();
      }
    }
  }
  json.end();
}

void writeTrace(JsonWriter& json, const Diagram& diagram, const Trace& trace) {
  json.beginObject().key("columns").beginArray();
  for (const Trace::Column& column : trace.columns)
    json.beginObject()
        .field("name", printable(column.name))
        .field("isMachine", column.isMachine)
        .field("isTime", column.isTime)
        .end();
  for (const ShownExpression& each : trace.shown) json.beginObject().field("name", printable(each.text)).end();
  json.end().key("states").beginArray();
  for (size_t position = 0; position < trace.states.size(); ++position) {
    Value all{Value::Kind::List, {}, trace.states[position]};
    for (const ShownExpression& each : trace.shown) all.items.push_back(each.values[position]);
    writeValue(json, all);
  }
  json.end().key("steps").beginArray();
  const std::vector<std::vector<std::string>> messages = messagesByStep(trace);
  for (size_t step = 0; step < trace.steps.size(); ++step) writeStep(json, trace.steps[step], messages[step]);
  json.end().field("active", activeStates(diagram, trace)).field("loop", trace.loop);
  if (trace.failure) json.field("failure", printable(failureText(*trace.failure)));
  json.field("ending", trace.fault ? diagnosticText(*trace.fault, {}) : endingText(trace)).end();
}

void writePicture(JsonWriter& json, const Picture& picture, const LayOut& layOut) {
  try {
    const std::string svg = rendered(picture, "svg", layOut);
    json.field("svg", svg);
  } catch (const InputError& error) {
    json.field("whyNoSvg", error.diagnostics().front().message);
    return;
  }
  json.key("arrows").beginArray();
  for (const Arrow& arrow : picture.arrows) {
    json.beginArray();
    for (const Label& label : arrow.labels) json.value(label.transitions);
    json.end();
  }
  json.end();
}

/// Each machine is laid out alone, so that the page can arrange them to fit.
void writeMachines(JsonWriter& json, const Diagram& diagram, const LayOut& layOut) {
  constexpr size_t kMostDrawn = 64;
  json.beginArray();
  for (const uint32_t machine : std::span(diagram.machines).first(std::min(diagram.machines.size(), kMostDrawn))) {
    json.beginObject().field("name", printable(diagram.states[machine].name));
    writePicture(json, Picture::toLight(diagram, machine), layOut);
    json.end();
  }
  if (diagram.machines.size() > kMostDrawn) {
    json.beginObject().field("name", counted(diagram.machines.size() - kMostDrawn, "more machine"));
    json.field("whyNoSvg", fmt::format("only the first {} are drawn", kMostDrawn)).end();
  }
  json.end();
}

void writeSequence(JsonWriter& json, const Trace& trace, const LayOut& layOut) {
  const Sequence sequence(trace, "");
  if (sequence.lanes.size() < 2 || sequence.steps() > kMaxPictureParts) return;
  try {
    const std::string svg = rendered(sequence, "svg", layOut);
    json.key("sequence").beginArray().beginObject().field("name", "").field("svg", svg).end().end();
  } catch (const InputError&) {
    return;  // The machines' diagrams say why Graphviz does not work.
  }
}

const char* markOf(Status status) {
  return status == Status::Passed ? "pass" : status == Status::Failed ? "fail" : "open";
}

}  // namespace

Page::Page() { json_.beginObject().key("specs").beginArray(JsonWriter::Layout::Lines); }

void Page::add(const Spec& spec, std::span<const Answer> answers, const LayOut& layOut) {
  if (answers.empty()) return;
  json_.beginObject().field("title", printable(answers.front().file) + sweepSuffix(answers.front().sweep));
  const Diagram diagram = captionedDiagramOf(spec);
  writeMachines(json_.key("machines"), diagram, layOut);
  writeTaken(json_.key("taken"), spec, answers);
  json_.key("queries").beginArray();
  for (const Answer& answer : answers) {
    const Result& result = answer.result;
    json_.beginObject().field("name", printable(result.name)).field("mark", markOf(statusOf(result)));
    json_.field("verdict", printable(verdictText(result))).field("kind", nameOf(result.kind));
    json_.field("place", placeText(result.location)).field("formula", formulaOf(spec, result.name));
    if (result.comparison) {
      json_.field("details", comparisonDetails(*result.comparison, {}));
    } else if (result.trace) {
      writeTrace(json_.key("trace"), diagram, *result.trace);
      writeSequence(json_, *result.trace, layOut);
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
  return absl::StrReplaceAll(std::string(kPageHtml), {{"/* page.css */", std::string(kPageCss)},
                                                      {"/* page.js */", std::string(kDiagramJs) + std::string(kPageJs)},
                                                      {"/* data */", data}});
}

}  // namespace fsmcheck::report
