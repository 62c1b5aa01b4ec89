#include "check/event_text.hpp"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "base/plural.hpp"
#include "check/xstate_events.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "syntax/exit_values.hpp"
#include "system/firing.hpp"

namespace fsmcheck {
namespace {

std::string_view unquoted(std::string_view text) {
  const bool isQuoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

using Fields = absl::InlinedVector<const model::Parameter*, 8>;  // The first scalar of each argument.

std::string typeText(const model::Type& type) {
  if (type.labels) return fmt::format("one of {}", fmt::join(*type.labels, ", "));
  if (!type.isScalar()) return model::describe(type);
  if (type.sort() == Sort::Bool) return "true or false";
  return (type.sort() == Sort::Real ? "a number" : "a whole number") +
         (type.range.isBounded() ? " in " + model::describe(type.range) : "");
}

/// A JavaScript value that need not be a number or a Boolean is followed by `NAME.type`, whose first member says that
/// it is.
bool hasTag(const Fields& fields, size_t index) {
  return index + 1 < fields.size() && fields[index + 1]->labels &&
         fields[index + 1]->name == fields[index]->name + ".type";
}

std::vector<Number> readList(const model::Event& event, std::string_view list) {
  absl::InlinedVector<ArgumentText, 8> given;
  model::forEachPart(list, [&](std::string_view text) { given.push_back(model::splitName(text)); });
  return readArguments(event, given);
}

/// Where the events are JADE's exit values: the one that stands for this integer, else `other`. An event of any other
/// kind may be a constant with this very value, so then it is not `other`.
std::optional<uint32_t> eventOfExitValue(const model::Model& model, int32_t value) {
  std::optional<uint32_t> other;
  bool allAreKnown = true;
  for (uint32_t index = 0; index < model.events.size(); ++index) {
    const std::string& name = model.events[index].name;
    const std::optional<int32_t> named = jade::exitValueOf(name);
    if (named == value) return index;
    if (name == jade::kOtherEvent) other = index;
    allAreKnown = allAreKnown && (named || name == jade::kOtherEvent);
  }
  return allAreKnown ? other : std::nullopt;
}

}  // namespace

std::vector<Number> readArguments(const model::Event& event, std::span<const ArgumentText> given) {
  Fields fields;
  for (size_t i = 0; i < event.parameters.size(); i += fields.back()->argument->type->width)
    fields.push_back(&event.parameters[i]);
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{} {}", event.name, cause), "write " + signatureOf(event));
  };
  // With fewer than all, the arguments in a row are the values, and their tags follow from those.
  const bool omitsTags = given.size() < fields.size();
  absl::InlinedVector<size_t, 8> positions;
  for (size_t index = 0; index < fields.size(); ++index) {
    if (!omitsTags || index == 0 || !hasTag(fields, index - 1)) positions.push_back(index);
  }
  const auto refuseCount = [&] {
    refuse(fmt::format("takes {}, not {}", plural(positions.size(), "argument"), given.size()));
  };
  if (given.size() > fields.size()) refuseCount();
  std::vector<Number> values(event.parameters.size());
  const auto read = [&](std::string_view text, size_t index) {
    const model::Parameter& first = *fields[index];
    return model::readValue(text, *first.argument->type, first.term.store(),
                            std::span(values).subspan(&first - event.parameters.data()));
  };
  absl::InlinedVector<bool, 8> isGiven(fields.size());
  for (size_t position = 0; position < given.size(); ++position) {
    const std::string_view name = given[position].name, text = given[position].value;
    if (name.empty() && position >= positions.size()) refuseCount();
    const auto isNamed = [&](const model::Parameter* each) { return each->argument->name == name; };
    const size_t index =
        name.empty() ? positions[position] : std::find_if(fields.begin(), fields.end(), isNamed) - fields.begin();
    if (index == fields.size() && given.size() < positions.size()) refuseCount();
    if (index == fields.size()) refuse(fmt::format("has no argument '{}'", name));
    const model::Field& parameter = *fields[index]->argument;
    if (isGiven[index]) refuse(fmt::format("is given '{}' twice", parameter.name));
    isGiven[index] = true;
    if (!read(text, index) && !(omitsTags && hasTag(fields, index) && read(text, index + 1))) {
      throw InputError(fmt::format("'{}' of {} is {}, not '{}'", parameter.name, event.name, typeText(*parameter.type),
                                   shortened(text)));
    }
  }
  for (const size_t index : positions) {
    if (isGiven[index]) continue;
    if (fields[index]->argument->type->kind == model::Type::Kind::Optional && read("none", index)) continue;
    if (!hasTag(fields, index) || (!isGiven[index + 1] && !read("undefined", index + 1))) refuseCount();
  }
  return values;
}

EventReader::EventReader(const model::Model& model) : model_(model) {
  for (uint32_t i = 0; i < model.events.size(); ++i) {
    const model::Event& event = model.events[i];
    if (event.internal || model_.isRendezvous(event)) continue;
    byName_[event.name] = i;
    if (event.machine != model::kNone) byName_.try_emplace(model.machines[event.machine].name + '.' + event.name, i);
  }
}

std::optional<uint32_t> EventReader::find(std::string_view name) const {
  for (const std::string_view spelling : {name, unquoted(name)}) {
    if (const auto found = byName_.find(absl::string_view(spelling.data(), spelling.size())); found != byName_.end())
      return found->second;
    if (!name.starts_with('"')) break;
  }
  return std::nullopt;
}

std::optional<EventCall> EventReader::read(std::string_view text) const {
  text = trimmed(text);
  // A foreign event's own name may hold parentheses, so the whole text is tried first.
  if (const auto event = find(text)) return EventCall{*event, readArguments(model_.events[*event], {})};
  const size_t open = model::startOfArguments(text);
  const std::string_view name = trimmed(text.substr(0, open));
  const std::optional<uint32_t> event = eventNamed(name);
  if (!event) return std::nullopt;
  const std::string_view list = open == std::string_view::npos ? "" : text.substr(open + 1, text.size() - open - 2);
  return EventCall{*event, readList(model_.events[*event], list)};
}

std::optional<uint32_t> EventReader::eventNamed(std::string_view name) const {
  const std::optional<uint32_t> event = find(name);
  return event || name.ends_with(')') ? event : findPattern(unquoted(name));
}

std::optional<uint32_t> EventReader::findPattern(std::string_view name) const {
  if (const std::optional<int32_t> value = jade::exitValueOf(name)) {
    if (const std::optional<uint32_t> event = eventOfExitValue(model_, *value)) return event;
  }
  const auto ruledBy = [&](model::Chart::Rules rules) {
    return std::any_of(model_.machines.begin(), model_.machines.end(),
                       [&](const model::Machine& machine) { return machine.chart && machine.chart->rules == rules; });
  };
  const bool matchesPrefixes = ruledBy(model::Chart::Rules::Scxml);
  if (!matchesPrefixes && !ruledBy(model::Chart::Rules::Xstate)) return std::nullopt;
  const xstate::OwnEvent own = matchesPrefixes ? xstate::OwnEvent() : xstate::readOwnEvent(name);
  for (const std::string& each : own.names) {
    if (const auto event = find(each)) return event;
  }
  // The state has an id of its own, which the spec does not keep.
  if (own.namesState) refuse(name);
  if (!matchesPrefixes && name == "xstate.init") return std::nullopt;
  for (size_t end = name.size(); end != std::string_view::npos && end > 0; end = name.rfind('.', end - 1)) {
    const std::string prefix(name.substr(0, end));
    if (const auto event = find(prefix + ".*")) return event;
    if (const auto event = matchesPrefixes ? find(prefix) : std::nullopt) return event;
  }
  return find("*");
}

void EventReader::refuse(std::string_view text) const {
  constexpr size_t kMostListed = 20;
  const std::string name(trimmed(text.substr(0, text.find('('))));
  std::vector<std::string> names, namesakes;
  for (const model::Event& event : model_.events) {
    if (event.internal || model_.isRendezvous(event)) continue;
    names.push_back(event.name);
    if (event.name.ends_with('.' + name) || event.name.starts_with(name + '[')) namesakes.push_back(event.name);
  }
  std::string hint = namesakes.empty() ? suggest(name, names) : "";
  if (hint.empty() && !names.empty()) {
    std::vector<std::string>& listed = namesakes.empty() ? names : namesakes;
    if (listed.size() > kMostListed) {
      listed.resize(kMostListed);
      listed.emplace_back("…");
    }
    hint = fmt::format("write one of {}", fmt::join(listed, ", "));
  }
  throw InputError(fmt::format("there is no event '{}'", shortened(trimmed(text))), hint);
}

std::string shortened(std::string_view text) {
  size_t end = 200;
  if (text.size() <= end) return std::string(text);
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)) + "…";
}

std::string signatureOf(const model::Event& event) {
  if (event.parameters.empty()) return event.name;
  std::vector<std::string> names;
  for (model::Field& argument : model::argumentsOf(event)) names.push_back(std::move(argument.name));
  return fmt::format("{}({})", event.name, fmt::join(names, ", "));
}

std::vector<std::string> splitAtCommas(std::string_view list) {
  std::vector<std::string> parts;
  model::forEachPart(list, [&](std::string_view part) { parts.emplace_back(part); });
  return parts;
}

}  // namespace fsmcheck
