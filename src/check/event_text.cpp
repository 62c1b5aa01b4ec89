#include "check/event_text.hpp"

#include <algorithm>

#include <absl/container/inlined_vector.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "base/plural.hpp"
#include "check/xstate_events.hpp"
#include "model/chart.hpp"
#include "syntax/exit_values.hpp"
#include "system/firing.hpp"

namespace fsmcheck {
namespace {

std::string_view unquoted(std::string_view text) {
  const bool isQuoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return isQuoted ? text.substr(1, text.size() - 2) : text;
}

std::string typeText(const model::Parameter& parameter) {
  if (parameter.labels) return fmt::format("one of {}", fmt::join(*parameter.labels, ", "));
  if (parameter.term.sort() == Sort::Bool) return "true or false";
  const Interval& range = parameter.term.range();
  return (parameter.term.sort() == Sort::Real ? "a number" : "a whole number") +
         (range.isBounded() ? fmt::format(" in {}..{}", range.low->toString(), range.high->toString()) : "");
}

/// A JavaScript value that need not be a number or a Boolean is followed by `NAME.type`, whose first member says that
/// it is.
bool hasTag(const std::vector<model::Parameter>& parameters, size_t index) {
  if (index + 1 == parameters.size() || !parameters[index + 1].labels) return false;
  return parameters[index + 1].name == parameters[index].name + ".type";
}

void forEachPart(std::string_view list, const auto& visit) {
  size_t start = 0, depth = 0;
  bool inQuotes = false;
  for (size_t at = 0; at <= list.size(); ++at) {
    if (at == list.size() || (list[at] == ',' && depth == 0 && !inQuotes)) {
      if (const std::string_view part = trimmed(list.substr(start, at - start)); !part.empty()) visit(part);
      start = at + 1;
    } else if (list[at] == '"') {
      inQuotes = !inQuotes;
    } else if (!inQuotes && (list[at] == '(' || list[at] == '[')) {
      ++depth;
    } else if (!inQuotes && depth > 0 && (list[at] == ')' || list[at] == ']')) {
      --depth;
    }
  }
}

std::vector<Number> readList(const model::Event& event, std::string_view list) {
  absl::InlinedVector<ArgumentText, 8> given;
  forEachPart(list, [&](std::string_view text) {
    const auto endsName = [](char byte) { return byte == '=' || byte == ':' || byte == '"'; };
    const size_t equals = std::find_if(text.begin(), text.end(), endsName) - text.begin();
    const bool isNamed = equals < text.size() && text[equals] != '"';
    given.push_back(isNamed ? ArgumentText{trimmed(text.substr(0, equals)), trimmed(text.substr(equals + 1))}
                            : ArgumentText{{}, text});
  });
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
  const std::vector<model::Parameter>& parameters = event.parameters;
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{} {}", event.name, cause), "write " + signatureOf(event));
  };
  // With fewer than all, the arguments in a row are the values, and their tags follow from those.
  const bool omitsTags = given.size() < parameters.size();
  absl::InlinedVector<size_t, 8> positions;
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (!omitsTags || index == 0 || !hasTag(parameters, index - 1)) positions.push_back(index);
  }
  const auto refuseCount = [&] {
    refuse(fmt::format("takes {}, not {}", plural(positions.size(), "argument"), given.size()));
  };
  if (given.size() > parameters.size()) refuseCount();
  std::vector<Number> values(parameters.size());
  absl::InlinedVector<bool, 8> isGiven(parameters.size());
  for (size_t position = 0; position < given.size(); ++position) {
    const std::string_view name = given[position].name, text = given[position].value;
    if (name.empty() && position >= positions.size()) refuseCount();
    const auto isNamed = [&](const model::Parameter& each) { return each.name == name; };
    size_t index = name.empty() ? positions[position]
                                : std::find_if(parameters.begin(), parameters.end(), isNamed) - parameters.begin();
    if (index == parameters.size() && given.size() < positions.size()) refuseCount();
    if (index == parameters.size()) refuse(fmt::format("has no argument '{}'", name));
    const model::Parameter& parameter = parameters[index];
    if (isGiven[index]) refuse(fmt::format("is given '{}' twice", parameter.name));
    isGiven[index] = true;
    std::optional<Number> value = readValue(text, parameter.term, parameter.labels);
    if (!value && omitsTags && hasTag(parameters, index)) {
      ++index;
      value = readValue(text, parameters[index].term, parameters[index].labels);
    }
    if (!value) {
      throw InputError(
          fmt::format("'{}' of {} is {}, not '{}'", parameter.name, event.name, typeText(parameter), shortened(text)));
    }
    values[index] = std::move(*value);
  }
  for (const size_t index : positions) {
    if (isGiven[index]) continue;
    const model::Parameter* tag = hasTag(parameters, index) ? &parameters[index + 1] : nullptr;
    const std::optional<Number> missing = tag ? readValue("undefined", tag->term, tag->labels) : std::nullopt;
    if (!missing) refuseCount();
    if (!isGiven[index + 1]) values[index + 1] = *missing;
  }
  return values;
}

std::optional<Number> readValue(std::string_view text, Term leaf, const model::Labels& labels) {
  if (labels) {
    const auto member = std::find(labels->begin(), labels->end(), unquoted(text));
    if (member == labels->end()) return std::nullopt;
    return Number(member - labels->begin());
  }
  if (leaf.sort() == Sort::Bool) {
    // A spreadsheet saves them in capitals, and Python with one.
    if (text == "true" || text == "TRUE" || text == "True") return Number(1);
    return text == "false" || text == "FALSE" || text == "False" ? std::optional(Number(0)) : std::nullopt;
  }
  std::optional<Number> number = Number::parse(text);
  return number && isValueOf(leaf, *number) ? number : std::nullopt;
}

EventReader::EventReader(const model::Model& model) : model_(model) {
  for (uint32_t i = 0; i < model.events.size(); ++i) {
    const model::Event& event = model.events[i];
    if (event.internal) continue;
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
  const size_t open = text.ends_with(')') ? text.rfind('(') : std::string_view::npos;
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
    if (event.internal) continue;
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

std::string_view trimmed(std::string_view text) {
  const auto isBlank = [](char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; };
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string shortened(std::string_view text) {
  size_t end = 200;
  if (text.size() <= end) return std::string(text);
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)) + "…";
}

std::string signatureOf(const model::Event& event) {
  if (event.parameters.empty()) return event.name;
  std::vector<std::string_view> names;
  names.reserve(event.parameters.size());
  for (const model::Parameter& parameter : event.parameters) names.push_back(parameter.name);
  return fmt::format("{}({})", event.name, fmt::join(names, ", "));
}

std::vector<std::string> splitAtCommas(std::string_view list) {
  std::vector<std::string> parts;
  forEachPart(list, [&](std::string_view part) { parts.emplace_back(part); });
  return parts;
}

}  // namespace fsmcheck
