#include "report/itf.hpp"

#include "report/json_writer.hpp"

namespace fsmcheck::report {
namespace {

constexpr const char* kEvent = "mbt::actionTaken";
constexpr const char* kArguments = "mbt::nondetPicks";
constexpr const char* kOutputs = "mbt::outputs";

/// A key that starts with `#` belongs to the format.
std::string keyOf(const std::string& name) { return name.starts_with('#') ? '"' + name + '"' : name; }

/// The format has no reals and no `none`, so those stay strings. A message is a variant.
void writeValue(JsonWriter& json, const Value& value) {
  switch (value.kind) {
    case Value::Kind::Bool: json.literal(value.text); break;
    case Value::Kind::Int: json.beginObject().field("#bigint", value.text).end(); break;
    case Value::Kind::Real:
    case Value::Kind::None:
    case Value::Kind::Name: json.value(value.text); break;
    case Value::Kind::Set:
      writeValue(json.beginObject().key("#set"), {Value::Kind::List, {}, value.items});
      json.end();
      break;
    case Value::Kind::Message:
      json.beginObject().field("tag", value.text.substr(0, value.text.find('('))).key("value");
      writeValue(json, {Value::Kind::Record, {}, value.items, value.keys});
      json.end();
      break;
    case Value::Kind::Record:
      json.beginObject();
      for (size_t i = 0; i < value.items.size(); ++i) writeValue(json.key(keyOf(value.keys[i])), value.items[i]);
      json.end();
      break;
    case Value::Kind::Sequence:
    case Value::Kind::List:
      json.beginArray();
      for (const Value& item : value.items) writeValue(json, item);
      json.end();
  }
}

}  // namespace

std::string itfText(const Trace& trace, const std::string& source) {
  JsonWriter json;
  json.beginObject(JsonWriter::Layout::Lines);
  json.key("#meta").beginObject().field("format", "ITF").field("source", source).end();
  json.key("vars").beginArray();
  for (const Trace::Column& column : trace.columns) json.value(keyOf(column.name));
  json.value(kEvent).value(kArguments).value(kOutputs).end();

  const TraceStep start{"init"};
  json.key("states").beginArray(JsonWriter::Layout::Lines);
  for (size_t position = 0; position < trace.states.size(); ++position) {
    json.beginObject().key("#meta").beginObject().field("index", position).end();
    for (size_t i = 0; i < trace.columns.size(); ++i) {
      const Value& value = trace.states[position][i];
      json.key(keyOf(trace.columns[i].name));
      const bool isSet = trace.columns[i].isMachine && value.kind == Value::Kind::List;
      if (isSet) json.beginObject().key("#set");
      writeValue(json, value);
      if (isSet) json.end();
    }
    const TraceStep& step = position == 0 ? start : trace.steps[position - 1];
    json.field(kEvent, step.event.value_or("")).key(kArguments).beginObject();
    for (const Argument& argument : step.arguments) writeValue(json.key(keyOf(argument.name)), argument.value);
    json.end().field(kOutputs, step.outputs).end();
  }
  json.end();
  if (trace.loop) json.field("loop", *trace.loop);
  return json.end().take();
}

}  // namespace fsmcheck::report
