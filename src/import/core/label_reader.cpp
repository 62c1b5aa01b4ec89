#include "import/core/label_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/core/text.hpp"

namespace fsmcheck {
namespace {

constexpr std::string_view kSlashHint =
    "write ` / ` before an action, or put an event's name that holds a slash in double quotes";
constexpr std::string_view kListHint = "put the name of one event in double quotes, or draw an arrow for each event";

bool isOneWord(std::string_view text) { return !text.empty() && findOutermost(text, " \t") == kNowhere; }

/// The letters and digits that `a-z`, `0..9` or `[a-zA-Z_]` stands for, or nothing if it is no such range.
std::vector<std::string_view> symbolsOfRange(std::string_view text) {
  constexpr std::array<std::string_view, 4> kRuns = {"0123456789", "abcdefghijklmnopqrstuvwxyz",
                                                     "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "_"};
  const bool isClass = text.starts_with('[') && text.ends_with(']');
  if (isClass) text = text.substr(1, text.size() - 2);
  std::vector<std::string_view> symbols;
  size_t parts = 0, ranges = 0;
  for (; !text.empty(); ++parts) {
    const size_t last = text.substr(1).starts_with('-') ? 2 : text.substr(1).starts_with("..") ? 3 : 0;
    const auto* run =
        std::find_if(kRuns.begin(), kRuns.end(), [&](auto each) { return each.find(text[0]) != kNowhere; });
    if (run == kRuns.end() || last >= text.size()) return {};
    const size_t low = run->find(text[0]), high = run->find(text[last], low);
    if (high == kNowhere) return {};
    for (size_t at = low; at <= high; ++at) symbols.push_back(run->substr(at, 1));
    ranges += last > 0 ? 1 : 0;
    text.remove_prefix(last + 1);
  }
  return ranges > 0 && (isClass ? parts - ranges <= 1 : parts == ranges) ? symbols : std::vector<std::string_view>();
}

}  // namespace

bool isEpsilon(std::string_view text) { return text == "ε" || text == "ϵ" || text == "ɛ" || text == "\\epsilon"; }

Labels LabelReader::read(std::string_view text, Place place) {
  text = trim(text);
  Labels labels;
  if (isAutomaton_ && (text.find("→") != kNowhere || text.find("->") != kNowhere)) {
    doubts_.warn(place, fmt::format("'{}' is read as the name of one event", text),
                 "a state machine has no stack and no tape");
    return {Label{text}};
  }
  if (isAutomaton_ && !symbolsOfRange(text).empty()) {
    addSymbols({text}, place, labels);
    return labels;
  }
  const auto isPair = [](std::string_view part) { return splitOutermost(part, "/").size() == 2; };
  if (const auto pairs =
          text.find('/') == text.rfind('/') ? std::vector<std::string_view>() : splitOutermost(text, ",;");
      pairs.size() > 1 && std::all_of(pairs.begin(), pairs.end(), isPair)) {
    doubts_.note(place,
                 fmt::format("'{}' is read as {} transitions: '{}'", text, pairs.size(), fmt::join(pairs, "', '")),
                 "put an action that holds a slash in double quotes");
    for (const std::string_view pair : pairs) addAlternatives(parseLabel(pair), place, labels);
    ++withActions_;
    return labels;
  }
  const Label label = parseLabel(text);
  if (!text.empty()) ++(label.actions.empty() ? withoutActions_ : withActions_);
  if (text.find('/') != kNowhere) doubtSlash(text, label, place);
  addAlternatives(label, place, labels);
  return labels;
}

void LabelReader::doubtSlash(std::string_view text, const Label& label, Place place) {
  if (label.event.size() > 1 && findOutermost(label.event, "/") != kNowhere) {
    doubts_.note(place, fmt::format("'{}' is read as one event, whose slash starts a path", label.event),
                 "write ` / ` before an action");
  }
  if (label.actions.empty()) return;
  const size_t start = label.actions[0].data() - text.data();
  const bool followsGuard = start > 1 && trim(text.substr(0, start - 1)).ends_with(']');
  if (text[start - 1] != '/' || followsGuard) return;
  doubts_.warn(
      place,
      fmt::format("'{}' is read as {} with the action '{}'", text,
                  label.event.empty() ? "an arrow that has no event," : fmt::format("the event '{}'", label.event),
                  fmt::join(label.actions, "', '")),
      kSlashHint);
}

void LabelReader::addAlternatives(const Label& label, Place place, Labels& labels) {
  const std::string_view list = label.event;
  if (list.size() < 3 || findOutermost(list, ",|") == kNowhere) return addSymbols(label, place, labels);
  const std::vector<std::string_view> events = splitOutermost(list, ",|");
  const bool isComplement = list.starts_with('^') || list.starts_with("¬");
  if (events.size() < 2 || isComplement || !std::all_of(events.begin(), events.end(), isOneWord)) {
    doubts_.warn(place, fmt::format("'{}' is read as one event, since it is no list of single words", list), kListHint);
    labels.push_back(label);
    return;
  }
  const bool areSymbols =
      std::all_of(events.begin(), events.end(), [](auto each) { return countCharacters(each) == 1; });
  (doubts_.*(areSymbols || isAutomaton_ ? &Doubts::note : &Doubts::warn))(
      place, fmt::format("'{}' is read as the {} events '{}'", list, events.size(), fmt::join(events, "', '")),
      kListHint);
  for (const std::string_view event : events) addSymbols({event, label.guards, label.actions}, place, labels);
}

void LabelReader::addSymbols(Label label, Place place, Labels& labels) {
  const std::string_view event = label.event;
  const bool mayBeEmptyWord = isAutomaton_ && (event == "λ" || event == "Λ" || event == "eps" || event == "epsilon");
  if (isEpsilon(event) || mayBeEmptyWord) {
    (doubts_.*(mayBeEmptyWord ? &Doubts::warn : &Doubts::note))(
        place, fmt::format("'{}' is read as the empty word, so this transition has no event", event),
        "put an event of that name in double quotes");
    label.kind = Label::Kind::Silent;
  } else if (const auto symbols = isAutomaton_ ? symbolsOfRange(event) : std::vector<std::string_view>();
             !symbols.empty()) {
    doubts_.warn(place, fmt::format("'{}' is read as a range of {} events", event, symbols.size()), kListHint);
    for (const std::string_view symbol : symbols) labels.push_back({symbol, label.guards, label.actions});
    return;
  } else if (isAutomaton_ && event == "Σ") {
    doubts_.note(place, "'Σ' is read as each event that the other arrows name", kListHint);
    label.kind = Label::Kind::AnyEvent;
  }
  labels.push_back(std::move(label));
}

void LabelReader::passOver(std::string_view line, Place place) {
  const size_t sign = line.find_first_of("/:");
  if (sign == kNowhere) return;
  std::string_view word = trim(line.substr(0, sign));
  if (startsWithAnyCase(word, "on")) word = trim(word.substr(word.size() > 2 && word[2] == '_' ? 3 : 2));
  const auto is = [&](std::string_view name) { return word.size() == name.size() && startsWithAnyCase(word, name); };
  if (is("entry") || is("enter") || is("exit")) {
    doubts_.warn(place, fmt::format("'{}' is read as a description, and gives no output", line),
                 "write `entry / action` or `exit / action`");
  } else if (line[sign] == '/' && (is("do") || is("activated") || is("deactivated"))) {
    doubts_.note(place, fmt::format("'{}' runs in no transition, so it is no output", line), "");
  } else if (const Label label = parseLabel(line); isIdentifier(label.event) && !label.actions.empty()) {
    doubts_.note(place,
                 fmt::format("'{}' is read as a description, and not as a transition on '{}'", line, label.event),
                 "draw a transition as an arrow");
  }
}

void LabelReader::finish() {
  // In a Mealy machine, every label has its output.
  if (withActions_ > 1 && withoutActions_ == 0) doubts_.withdraw(kSlashHint);
}

Labels readPythonLabel(std::string_view text) {
  Labels labels;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(" | ", start), text.size());
    Label& label = labels.emplace_back();
    std::vector<std::string_view> brackets;
    label.event = takeGuards(text.substr(start, end - start), true, brackets);
    for (const std::string_view bracket : brackets) {
      if (bracket == "internal") {
        label.kind = Label::Kind::Internal;
      } else {
        for (const std::string_view condition : splitTrimmed(bracket, '&')) label.guards.push_back(condition);
      }
    }
    start = end + 3;
  }
  return labels;
}

bool namesDecision(std::string_view id) {
  constexpr std::string_view kPrefix = "Decision";
  return id.starts_with(kPrefix) && id.size() > kPrefix.size() &&
         std::all_of(id.begin() + kPrefix.size(), id.end(), isDigit);
}

std::string labelThroughDecision(std::string_view in, std::string_view out) {
  if (out.ends_with("[]")) out.remove_suffix(2);
  const Label trigger = parseLabel(in), branch = parseLabel(out);
  std::string label(trigger.event);
  for (const std::string_view guard : trigger.guards) label += fmt::format(" [{}]", guard);
  return branch.actions.empty() ? label : fmt::format("{} / {}", label, fmt::join(branch.actions, ", "));
}

void doubtDecision(std::string_view id, bool hasDestinations, Place place, Doubts& doubts) {
  if (hasDestinations) {
    doubts.note(place, fmt::format("'{}' is read as a dynamic transition of Stateless, which is one step", id),
                "its selector is taken to pick one of the destinations that are drawn");
  } else {
    doubts.warn(place, fmt::format("the dynamic transition '{}' names no destination, so it may lead to any state", id),
                "pass its possible destinations to PermitDynamic");
  }
}

}  // namespace fsmcheck
