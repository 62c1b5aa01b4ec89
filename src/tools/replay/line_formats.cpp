// JSON Lines, and one event a line.
#include <algorithm>

#include <fmt/core.h>

#include "tools/replay/formats.hpp"

namespace fsmcheck::logs {
namespace {

/// Quint lists the picks of all its actions in each step, as `Some` or `None`. Those that it made need not all be
/// arguments of the action that it then took.
void readPicks(std::string_view picks, Unescaped& strings, Record& record) {
  forEachMember(picks, strings, [&](std::string_view name, std::string_view pick) {
    if (const Variant option = variantOf(pick, strings); option.tag == "Some") {
      record.others.push_back({name, writtenValue(option.value, strings)});
    } else if (option.tag != "None") {
      record.arguments.push_back({name, writtenValue(pick, strings)});
    }
  });
}

void readArguments(std::string_view value, Unescaped& strings, std::vector<ArgumentText>& arguments) {
  const auto add = [&](std::string_view name, std::string_view each) {
    arguments.push_back({name, writtenValue(each, strings)});
  };
  if (value.starts_with('[')) return forEachItem(value, [&](std::string_view each) { add({}, each); });
  if (value != "null") forEachMember(value, strings, add);
}

void readOutputs(std::string_view value, Unescaped& strings, Record& record) {
  const auto add = [&](std::string_view each) {
    const std::string_view name = textOf(each, strings);
    if (each != "null" && !name.empty()) record.outputs.push_back(name);
  };
  record.hasOutputs = true;
  value.starts_with('[') ? forEachItem(value, add) : add(value);
}

}  // namespace

void readObject(std::string_view object, const FieldNames& names, Unescaped& strings, Record& record) {
  std::string_view event, fallback;
  forEachMember(object, strings, [&](std::string_view key, std::string_view value) {
    if (key == names.event) {
      event = value;
    } else if (key == "mbt::nondetPicks" && value.starts_with('{')) {
      readPicks(value, strings, record);
    } else if (key == "args" || key == "mbt::nondetPicks") {
      readArguments(value, strings, record.arguments);
    } else if (key == "outputs" || key == "output" || key == "mbt::outputs") {
      readOutputs(value, strings, record);
    } else if (key == names.run && !key.empty()) {
      record.run = textOf(value, strings);
    } else if (std::count(names.time.begin(), names.time.end(), key) > 0) {
      if (value != "null") record.time = textOf(value, strings);
    } else if (names.event != kItfEvent) {  // There, the rest are variables.
      if (key == names.fallback && !key.empty()) fallback = value;
      if (value != "null") record.others.push_back({key, writtenValue(value, strings)});
    }
  });
  if (event.empty()) event = fallback;
  record.isWait =
      event.empty() && !record.time.empty() && record.others.empty() && record.arguments.empty() && !record.hasOutputs;
  if (record.isWait) return;
  if (event.empty()) throw BadJson{object.data(), fmt::format("this record has no \"{}\"", names.event)};
  // XState's inspector wraps the event, with its type and its payload, in another object.
  if (event.starts_with('{')) return readObject(event, {"type"}, strings, record);
  if (event != "null") record.event = textOf(event, strings);
}

void readLines(Lines& lines, const FieldNames& names, Judge& judge) {
  const bool knowsStamps = !names.time.empty() || names.skipsStamps;
  Record record;
  Unescaped strings;
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string_view text = trimmed(*line);
    if (text.empty() || (text.starts_with('#') && !judge.events().isDeclared(text))) continue;
    record.reset(lines.number(), *line);
    if (text.starts_with('{')) {
      try {
        if (!strings.empty()) strings.clear();
        readObject(text, names, strings, record);
      } catch (const BadJson& bad) {
        throw InputError({aboutLine(lines.path(), lines.number(), *line, bad.at, bad.message)});
      }
    } else if (const size_t stamp = knowsStamps && !judge.events().isDeclared(text) ? lengthOfStamp(text) : 0) {
      record.isWait = stamp == text.size();
      if (record.isWait && names.skipsStamps) continue;
      if (!names.skipsStamps) record.time = text.substr(0, stamp);
      if (!record.isWait) record.event = trimmed(text.substr(stamp));
    } else {
      record.event = text;
    }
    if (!judge.take(record)) return;
  }
}

}  // namespace fsmcheck::logs
