#include "report/json.hpp"

#include <array>

#include "report/equiv.hpp"
#include "report/trace_text.hpp"
#include "report/why_not.hpp"

namespace fsmcheck::report {
namespace {

const char* nameOf(Verdict verdict) {
  switch (verdict) {
    case Verdict::Found: return "found";
    case Verdict::None: return "none";
    case Verdict::Fault: return "fault";
    case Verdict::Unknown: break;
  }
  return "unknown";
}

template <class T>
void writeOrNull(JsonWriter& json, const std::optional<T>& maybe) {
  if (maybe) {
    write(json, *maybe);
  } else {
    json.value(std::nullopt);
  }
}

}  // namespace

void write(JsonWriter& json, const Value& value) {
  switch (value.kind) {
    case Value::Kind::Bool:
    case Value::Kind::Int: json.literal(value.text); break;
    case Value::Kind::Real:
    case Value::Kind::None:
    case Value::Kind::Set:
    case Value::Kind::Record:
    case Value::Kind::Message:
    case Value::Kind::Name: json.value(value.text); break;
    case Value::Kind::Sequence:
    case Value::Kind::List:
      json.beginArray();
      for (const Value& item : value.items) write(json, item);
      json.end();
  }
}

void write(JsonWriter& json, const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  json.beginObject().field("message", diagnostic.message);
  json.field("file", at.file).field("line", at.line).field("column", at.column).end();
}

void writeAssumptions(JsonWriter& json, const std::vector<Diagnostic>& assumptions) {
  if (assumptions.empty()) return;
  json.key("assumptions").beginArray();
  for (const Diagnostic& assumption : assumptions) write(json, assumption);
  json.end();
}

void write(JsonWriter& json, const TraceStep& step) {
  json.beginObject().field("event", step.event).key("args").beginObject();
  for (const Argument& argument : step.arguments) write(json.key(argument.name), argument.value);
  json.end().field("outputs", step.outputs).key("by").beginArray();
  for (const TakenTransition& taken : step.by) {
    json.beginObject().field("machine", taken.machine).field("line", taken.location.line).end();
  }
  json.end();
  if (step.isWait) json.field("wait", true);
  writeAssumptions(json, step.assumptions);
  json.end();
}

static void writeMessages(JsonWriter& json, const std::vector<TraceMessage>& messages) {
  if (messages.empty()) return;
  json.key("messages").beginArray(kLines);
  for (const TraceMessage& message : messages) {
    json.beginObject().field("channel", message.channel).field("message", message.value.text);
    json.field("from", message.sender).field("step", message.sent).field("lost", message.isLost);
    json.key("received").beginArray();
    for (const TraceMessage::Receipt& each : message.receipts)
      json.beginObject().field("by", each.machine).field("step", each.step).end();
    json.end().end();
  }
  json.end();
}

static void writeFailure(JsonWriter& json, const Failure& failure) {
  json.key("failure")
      .beginObject()
      .field("step", failure.step)
      .field("part", failure.part)
      .key("bindings")
      .beginObject();
  for (const Argument& binding : failure.bindings) write(json.key(binding.name), binding.value);
  const Location& at = failure.location;
  json.end().field("message", failureText(failure));
  json.field("file", at.file).field("line", at.line).field("column", at.column).end();
}

static void writeShown(JsonWriter& json, const std::vector<ShownExpression>& shown) {
  if (shown.empty()) return;
  json.key("shown").beginArray(kLines);
  for (const ShownExpression& each : shown) {
    json.beginObject().field("expression", each.text).key("values").beginArray();
    for (const Value& value : each.values) write(json, value);
    json.end().end();
  }
  json.end();
}

void write(JsonWriter& json, const Trace& trace) {
  json.beginObject(kLines).key("states").beginArray(kLines);
  for (const std::vector<Value>& state : trace.states) {
    json.beginObject();
    for (size_t i = 0; i < state.size(); ++i) write(json.key(trace.columns[i].name), state[i]);
    json.end();
  }
  json.end().key("steps").beginArray(kLines);
  for (const TraceStep& step : trace.steps) write(json, step);
  json.end().field("loop", trace.loop).field("ends", trace.ends);
  writeOrNull(json.key("fault"), trace.fault);
  writeAssumptions(json, trace.assumptions);
  writeMessages(json, trace.messages);
  if (trace.failure) writeFailure(json, *trace.failure);
  writeShown(json, trace.shown);
  json.end();
}

const char* checkerOf(ProofCheck check) {
  constexpr std::array kCheckers = {"engine", "closure", "agreement", "certificate"};
  return kCheckers.at(static_cast<size_t>(check));
}

void writeConstants(JsonWriter& json, const Sweep& sweep) {
  if (sweep.empty()) return;
  json.key("constants").beginObject();
  for (const auto& [name, value] : sweep) json.field(name, value);
  json.end();
}

void write(JsonWriter& json, const Answer& answer) {
  const Result& result = answer.result;
  json.beginObject(kLines).field("file", answer.file).field("name", result.name).field("kind", nameOf(result.kind));
  json.field("line", result.location.line > 0 ? std::optional(result.location.line) : std::nullopt);
  writeConstants(json, answer.sweep);
  json.field("steps", result.steps).field("expect", result.expect ? 1 : 0);
  json.field("verdict", nameOf(result.verdict)).field("ok", result.ok);
  json.field("proved", result.proved).field("vacuous", result.vacuous).field("shortest", result.shortest);
  json.field("engine", result.engine).field("method", result.method);
  if (result.proved) json.field("checked_by", checkerOf(result.proofCheck));
  if (result.tightest) json.field("tightest", *result.tightest);
  if (result.verdict == Verdict::Unknown) json.field("cleared", result.clearedSteps);
  writeAssumptions(json, result.assumptions);
  if (result.vacuity) write(json.key("vacuity"), *result.vacuity);
  if (!result.notes.empty()) {
    json.key("notes").beginArray(kLines);
    for (const Diagnostic& note : result.notes) write(json, note);
    json.end();
  }
  writeOrNull(json.key("trace"), result.trace);
  if (answer.whyNot) write(json.key("why_not"), *answer.whyNot);
  if (result.comparison) write(json.key("comparison"), *result.comparison);
  json.end();
}

std::string resultsJson(std::span<const Answer> answers, std::span<const Mutation> mutations) {
  JsonWriter json;
  json.beginObject(kLines).key("results").beginArray(kLines);
  for (const Answer& answer : answers) write(json, answer);
  json.end();
  if (!mutations.empty()) write(json.key("mutants"), mutations);
  return json.end().take();
}

}  // namespace fsmcheck::report
