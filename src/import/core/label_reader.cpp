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
constexpr std::string_view kBareHint = "label it ε for a transition on the empty word";
constexpr std::string_view kSymbolsHint = "list symbols as in `a, b`, or put an event of that name in double quotes";

/// In any case. The words are in lower case.
bool isAnyOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return text.size() == word.size() && startsWithAnyCase(text, word);
  });
}

bool isOneWord(std::string_view text) { return !text.empty() && findOutermost(text, " \t") == kNowhere; }

/// `a+b`, `{a,b}` or `Σ-a`, as opposed to a symbol, a word or a quoted name.
bool looksLikeSet(std::string_view text) {
  if (countCharacters(text) < 2 || (text.size() == 3 && text[0] == '\'') || text[0] == '"') return false;
  const std::string_view word(text.begin(), std::find_if_not(text.begin(), text.end(), isWordByte));
  return countCharacters(word) < 2 || text.starts_with("Σ") || text.starts_with("¬");
}

/// Signs that look like those of a label, or are often written for them, and are none.
bool hasLookalike(std::string_view event) {
  constexpr std::string_view kWideSigns[] = {"，", "、", "／", "｜", "［", "【"};
  if (event.starts_with('"')) return false;
  const auto parts = [&](std::string_view sign) {
    const size_t at = event.find(sign);
    return at != kNowhere && isOneWord(trim(event.substr(0, at))) && isOneWord(trim(event.substr(at + sign.size())));
  };
  return parts(" or ") || parts(" OR ") || parts(";") ||
         std::ranges::any_of(kWideSigns, [&](std::string_view sign) { return event.find(sign) != kNowhere; });
}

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

bool mayBeEmptyWord(std::string_view text) {
  return isEpsilon(text) || isAnyOf(text, {"λ", "Λ", "eps", "<eps>", "epsilon", "lambda", "\\lambda", "\\varepsilon"});
}

bool namesAnyState(std::string_view shown) {
  return isAnyOf(trim(shown), {"*", "any", "anystate", "any state", "any_state", "(any)", "(any state)", "all states"});
}

void doubtAnyState(std::string_view id, Place place, Doubts& doubts) {
  doubts.warn(place, fmt::format("'{}' is read as standing for every state around it, and is no state itself", id),
              "a state of that name needs an arrow into it");
}

void doubtHistory(std::string_view id, std::string_view shown, Place place, Doubts& doubts) {
  if (trim(shown) != "H" && trim(shown) != "H*") return;
  doubts.warn(place, fmt::format("'{}' is read as a plain state, which remembers no history", id),
              "fsmcheck's own language and SCXML have history states");
}

Labels LabelReader::read(std::string_view text, Place place) {
  text = trim(text);
  if (isAutomaton_ && text.empty())
    doubts_.warn(place, "an arrow with no label is read as an event of its own, and not as the empty word", kBareHint);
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
          text.find('/') == text.rfind('/') ? std::vector<std::string_view>() : splitOutermost(text, ",;|");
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
  if (isAutomaton_ && label.event.empty() && !label.guards.empty() && isOneWord(label.guards[0]))
    doubts_.warn(place, fmt::format("'{}' is read as a guard, and not as a set of symbols", text), kSymbolsHint);
  addAlternatives(label, place, labels);
  return labels;
}

void LabelReader::doubtSlash(std::string_view text, const Label& label, Place place) {
  if (label.event.size() > 1 && findOutermost(label.event, "/") != kNowhere) {
    doubts_.note(place, fmt::format("'{}' is read as one event, whose slash starts a path", label.event),
                 "write ` / ` before an action");
  }
  if (label.actions.empty()) return;
  if (std::ranges::any_of(label.actions, [](std::string_view each) { return findOutermost(each, "/") != kNowhere; })) {
    return doubts_.warn(place, fmt::format("'{}' is read as one transition, whose action holds a slash", text),
                        "write several as `a / x; b / y`, or put such an action in double quotes");
  }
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
  if (hasLookalike(list)) {
    doubts_.warn(place, fmt::format("'{}' is read as the name of one event", list),
                 "a label is written `one, another [guard] / action`, with these very signs");
  }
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
  if (isAutomaton_ ? mayBeEmptyWord(event) : isEpsilon(event)) {
    (doubts_.*(isEpsilon(event) ? &Doubts::note : &Doubts::warn))(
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
  } else if (isAnyOf(event, {"*", "any", "else", "other", "otherwise", "default"})) {
    (doubts_.*(isAutomaton_ || event == "*" ? &Doubts::warn : &Doubts::note))(
        place, fmt::format("'{}' is read as an event of that name, which stands for no other", event),
        "list the events that it takes");
  } else if (event == "τ" || event == "tau") {
    doubts_.warn(place, fmt::format("'{}' is read as an event, and not as a silent step", event),
                 "label a silent transition ε, or give equiv --hide");
  } else if (isAutomaton_ && looksLikeSet(event)) {
    doubts_.warn(place, fmt::format("'{}' is read as one event, and not as a set of symbols", event), kSymbolsHint);
  } else {
    hasWords_ = hasWords_ || countCharacters(event) > 1;
  }
  labels.push_back(std::move(label));
}

void LabelReader::passOver(std::string_view line, Place place) {
  const size_t sign = line.find_first_of("/:");
  if (sign == kNowhere) return;
  std::string_view word = trim(line.substr(0, sign));
  if (startsWithAnyCase(word, "on")) word = trim(word.substr(word.size() > 2 && word[2] == '_' ? 3 : 2));
  if (isAnyOf(word, {"entry", "enter", "exit"})) {
    doubts_.warn(place, fmt::format("'{}' is read as a description, and gives no output", line),
                 "write `entry / action` or `exit / action`");
  } else if (line[sign] == '/' && isAnyOf(word, {"do", "activated", "deactivated"})) {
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
  // Only where the other labels are symbols is a double border likely to be a textbook's.
  if (hasWords_ || withActions_ + withoutActions_ == 0) doubts_.withdraw(kBareHint);
  if (hasWords_) doubts_.withdraw(kSymbolsHint);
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

void doubtPythonDrawing(Place place, Doubts& doubts) {
  doubts.note(place, "conditions and automatic transitions, such as to_idle(), are read only if they are drawn",
              "draw with show_conditions=True, and with show_auto_transitions=True if the program calls them");
  doubts.assume(place, "every condition, and every trigger that the program calls, is drawn");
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
    doubts.note(place, fmt::format("'{}' is read as a dynamic transition of Stateless, which is one step", id), "");
    doubts.assume(place, "a dynamic transition picks one of the destinations that are drawn");
  } else {
    doubts.warn(place, fmt::format("the dynamic transition '{}' names no destination, so it may lead to any state", id),
                "pass its possible destinations to PermitDynamic");
  }
}

}  // namespace fsmcheck
