#include "report/trace_text.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "report/folds.hpp"
#include "report/table.hpp"

namespace fsmcheck::report {
namespace {

constexpr size_t kIndent = 2;
constexpr size_t kLeastListWidth = 40;
constexpr size_t kLongestWholeSet = 24;

/// The members of one set that another lacks, as a set. Empty if there are none.
std::string membersOnlyIn(const Value& set, const Value& other) {
  std::set<std::string> common;
  for (const Value& member : other.items) common.insert(valueText(member));
  std::vector<std::string> members;
  for (const Value& member : set.items) {
    if (std::string text = valueText(member); !common.contains(text)) members.push_back(std::move(text));
  }
  return members.empty() ? "" : '{' + joined(members) + '}';
}

/// Adds `name = value` for what differs from `before`, which may be null. An array shows only its changed elements, and
/// a long set what it has gained and lost.
void addItems(const std::string& name, const Value& value, const Value* before, bool isMachine,
              std::vector<std::string>& items) {
  if (before && *before == value) return;
  if (before && !isMachine && value.kind == Value::Kind::List) {
    for (size_t i = 0; i < value.items.size(); ++i) {
      addItems(fmt::format("{}[{}]", name, value.keys.empty() ? std::to_string(i) : value.keys[i]), value.items[i],
               &before->items[i], false, items);
    }
  } else if (before && value.kind == Value::Kind::Set && value.text.size() > kLongestWholeSet) {
    if (const std::string gained = membersOnlyIn(value, *before); !gained.empty())
      items.push_back(fmt::format("{} += {}", printable(name), gained));
    if (const std::string lost = membersOnlyIn(*before, value); !lost.empty())
      items.push_back(fmt::format("{} -= {}", printable(name), lost));
  } else {
    items.push_back(fmt::format("{} = {}", printable(name), valueText(value)));
  }
}

/// Those that differ from `earlier`, which may be null. A clock that only runs on is no news.
std::vector<std::string> itemsFrom(const Trace& trace, size_t firstColumn, size_t endColumn, size_t position,
                                   const std::vector<Value>* earlier = nullptr) {
  std::vector<std::string> items;
  for (size_t i = firstColumn; i < endColumn; ++i) {
    const Value* before = earlier ? &(*earlier)[i] : nullptr;
    if (before && trace.columns[i].isClock) {
      if (std::ranges::count(trace.steps[position - 1].resets, i) == 0) continue;
      before = nullptr;
    }
    addItems(trace.columns[i].name, trace.states[position][i], before, trace.columns[i].isMachine, items);
  }
  return items;
}

/// Each value has a column of its own where they all fit. Failing that the machines do, or nothing does, and the rest
/// are listed where they change.
class TraceTable {
 public:
  TraceTable(const Trace& trace, const std::string& file, const Style& style)
      : trace_(trace), file_(file), style_(style) {
    machines_ = std::count_if(trace.columns.begin(), trace.columns.end(), [](const auto& c) { return c.isMachine; });
    hasTime_ = !trace.columns.empty() && trace.columns.back().isTime;
    columns_ = trace.columns.size() - (hasTime_ ? 1 : 0);
    chooseColumns();
  }

  std::string text() {
    addHeading();
    const std::vector<Fold> folds = style_.folds ? foldsOf(trace_) : std::vector<Fold>();
    auto fold = folds.begin();
    for (size_t position = 0; position <= trace_.steps.size(); ++position) {
      if (fold != folds.end() && position == fold->first) {
        addFold(*fold);
        position = fold++->last();
        continue;
      }
      addStep(position);
      if (position < trace_.states.size()) above_ = position;
    }
    if (hidesPartOfLastState()) addLastState();
    return table_.text(style_, kIndent);
  }

 private:
  static constexpr size_t kEventCell = 3;     // After the loop's mark, the number and the time.
  static constexpr size_t kLeadingCells = 5;  // With the event and the outputs.

  void chooseColumns() {
    size_t event = sizeof "event", outputs = 0, lines = sizeof "line";
    for (const TraceStep& step : trace_.steps) {
      event = std::max(event, displayWidth(eventText(step)));
      outputs = std::max(outputs, displayWidth(outputsText(step)));
      lines = std::max(lines, displayWidth(linesText(step)));
    }
    hasOutputs_ = outputs > 0;
    if (hasOutputs_) outputs = std::max(outputs, sizeof "outputs") + Table::kGap;
    if (hasTime_) event += std::max(sizeof "time", trace_.states.back().back().text.size()) + Table::kGap;
    for (const ShownExpression& each : trace_.shown) {
      size_t width = displayWidth(printable(each.text));
      for (const Value& value : each.values) width = std::max(width, displayWidth(valueText(value)));
      event += width + Table::kGap;
    }
    // Entry n is the width of a table in which n values have their own columns.
    std::vector<size_t> widths = {kIndent + sizeof "┌▶step" + event + outputs + lines + 2 * Table::kGap};
    for (size_t i = 0; i < columns_ && widths.back() <= style_.width; ++i) {
      size_t width = displayWidth(printable(trace_.columns[i].name));
      for (const auto& state : trace_.states) width = std::max(width, displayWidth(valueText(state[i])));
      widths.push_back(widths.back() + width + Table::kGap);
    }
    const auto fits = [&](size_t count, size_t extra) {
      return count < widths.size() && widths[count] + extra <= style_.width;
    };
    if (fits(columns_, 0)) {
      shown_ = columns_;
    } else if (machines_ == 1 || fits(machines_, kLeastListWidth)) {
      shown_ = machines_;
    }
    const size_t used = widths[std::min(shown_, widths.size() - 1)];
    listWidth_ = std::max(style_.width, used + kLeastListWidth) - used;
  }

  void addHeading() {
    std::vector<Cell> row = {{},
                             {"step", Ink::Dim, true},
                             {hasTime_ ? "time" : "", Ink::Dim, true},
                             {"event", Ink::Dim},
                             {hasOutputs_ ? "outputs" : "", Ink::Dim}};
    for (size_t i = 0; i < shown_; ++i) row.push_back({printable(trace_.columns[i].name), Ink::Dim});
    for (const ShownExpression& each : trace_.shown) row.push_back({printable(each.text), Ink::Dim});
    row.push_back({trace_.steps.empty() ? "" : "line", Ink::Dim});
    if (shown_ < columns_) row.push_back({"changes", Ink::Dim});
    table_.add(std::move(row));
  }

  void addStep(size_t position) {
    const TraceStep* step = position > 0 ? &trace_.steps[position - 1] : nullptr;
    const bool faults = position >= trace_.states.size();
    const Ink ink = trace_.failure && trace_.failure->step == position ? Ink::Bad : Ink::Plain;
    std::vector<Cell> row = {{loopMark(position), Ink::Doubtful},
                             {std::to_string(position), ink, true},
                             {hasTime_ && !faults ? trace_.states[position].back().text : "", Ink::Plain, true}};
    row.push_back(step ? Cell{eventText(*step) + (step->assumptions.empty() ? "" : " *")}
                       : Cell{trace_.assumptions.empty() ? "(start)" : "(start) *", Ink::Dim});
    row.push_back({step ? outputsText(*step) : ""});
    isLastRowPartial_ &= faults;
    for (size_t i = 0; i < shown_; ++i) {
      row.push_back(faults ? Cell{i == 0 ? "FAULT" : "", Ink::Bad} : cell(position, i));
      isLastRowPartial_ |= !faults && row.back().text != valueText(trace_.states[position][i]);
    }
    for (const ShownExpression& each : trace_.shown) row.push_back({faults ? "" : valueText(each.values[position])});
    row.push_back({step ? linesText(*step) : "", Ink::Dim});
    if (faults && shown_ == 0) row.push_back({"FAULT", Ink::Bad});
    const bool inLoop = trace_.loop && position >= *trace_.loop && position < trace_.steps.size();
    const std::vector<Value>* earlier = position > 0 ? &trace_.states[above_] : nullptr;
    addWithList(std::move(row),
                faults ? std::vector<std::string>() : itemsFrom(trace_, shown_, columns_, position, earlier), inLoop);
  }

  void addFold(const Fold& fold) {
    const std::string steps = fold.period == 1 ? "" : fmt::format("the last {}, ", fold.period);
    table_.add({{loopMark(fold.first), Ink::Doubtful},
                {"⋮", Ink::Dim, true},
                {},
                {fmt::format("({}{})", steps, counted(fold.rounds, "more time")), Ink::Dim}});
  }

  /// The state that a trace leads to is what a reader wants most, so it is never left to be pieced together.
  bool hidesPartOfLastState() const {
    const size_t last = trace_.states.size() - 1;
    return last > 0 && (shown_ < columns_ ? columns_ > 1 : isLastRowPartial_);
  }

  void addLastState() {
    const size_t last = trace_.states.size() - 1;
    std::vector<Cell> row(kLeadingCells);
    row[kEventCell] = {"(last state)", Ink::Dim};
    for (size_t i = 0; i < shown_; ++i) row.push_back({valueText(trace_.states[last][i])});
    row.resize(row.size() + trace_.shown.size() + 1);
    addWithList(std::move(row), itemsFrom(trace_, shown_, columns_, last), false);
  }

  void addWithList(std::vector<Cell> row, const std::vector<std::string>& items, bool inLoop) {
    const size_t before = row.size();
    if (items.empty()) return table_.add(std::move(row));
    for (std::string& line : wrapped(items, listWidth_)) {
      row.push_back({std::move(line)});
      table_.add(std::exchange(row, std::vector<Cell>(before)));
      if (inLoop) row[0] = {"│", Ink::Doubtful};
    }
  }

  /// What has changed since the row above. A lone machine's state is always shown.
  Cell cell(size_t position, size_t column) const {
    const Value& value = trace_.states[position][column];
    const Value& before = trace_.states[above_][column];
    std::string whole = valueText(value);
    if (value == before)
      return position == 0 || (machines_ == 1 && column == 0) ? Cell{std::move(whole)} : Cell{"·", Ink::Dim};
    if (value.kind != Value::Kind::List || trace_.columns[column].isMachine) return {std::move(whole), Ink::Bold};
    std::vector<std::string> elements;
    addItems("", value, &before, false, elements);
    std::string changed = joined(elements);
    return {changed.size() < whole.size() ? std::move(changed) : std::move(whole), Ink::Bold};
  }

  const char* loopMark(size_t position) const {
    if (!trace_.loop || position < *trace_.loop) return "";
    return position == *trace_.loop ? "┌▶" : position == trace_.steps.size() ? "└─" : "│";
  }

  static std::string outputsText(const TraceStep& step) { return printable(joined(step.outputs)); }

  std::string linesText(const TraceStep& step) const {
    constexpr size_t kMostLines = 4;
    if (step.by.empty() && !step.isWait && !(trace_.fault && &step == &trace_.steps.back())) return "ignored";
    std::vector<std::string> lines;
    for (const TakenTransition& taken : step.by) {
      const Location& at = taken.location;
      std::string line = std::to_string(at.line);
      if (at.file != file_) line.insert(0, printable(at.file.substr(at.file.rfind('/') + 1)) + ':');
      if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(std::move(line));
      if (lines.size() > kMostLines) {
        lines.back() = "…";
        break;
      }
    }
    return joined(lines);
  }

  const Trace& trace_;
  const std::string& file_;
  const Style& style_;
  bool hasTime_ = false;
  size_t columns_ = 0;  // Apart from the time.
  size_t machines_ = 0;
  size_t shown_ = 0;  // The values before this one have their own columns.
  size_t listWidth_ = 0;
  size_t above_ = 0;  // The position of the last row that shows a state.
  bool isLastRowPartial_ = false;
  bool hasOutputs_ = false;
  Table table_;
};

std::string messagesText(const Trace& trace, const Style& style) {
  if (trace.messages.empty()) return "";
  Table table;
  table.add({{"sent", Ink::Dim, true}, {"message", Ink::Dim}, {"from", Ink::Dim}, {"received", Ink::Dim}});
  for (const TraceMessage& message : trace.messages) {
    std::vector<std::string> receipts;
    for (const TraceMessage::Receipt& each : message.receipts)
      receipts.push_back(fmt::format("at step {} by {}", each.step + 1, printable(each.machine)));
    table.add({{std::to_string(message.sent ? *message.sent + 1 : 0), Ink::Plain, true},
               {printable(message.channel + '.' + message.value.text)},
               {printable(message.sender)},
               message.isLost     ? Cell{"lost", Ink::Doubtful}
               : receipts.empty() ? Cell{"not yet", Ink::Dim}
                                  : Cell{joined(receipts)}});
  }
  return '\n' + table.text(style, 2 * kIndent);
}

std::string assumptionsText(const Trace& trace, const Style& style) {
  std::string text;
  std::set<std::string> seen;
  const auto add = [&](const std::vector<Diagnostic>& assumptions) {
    for (const Diagnostic& assumption : assumptions) {
      const auto [shown, isNew] = seen.insert(diagnosticText(assumption, style));
      if (isNew) text += *shown;
    }
  };
  add(trace.assumptions);
  for (const TraceStep& step : trace.steps) add(step.assumptions);
  return text.empty() ? text : "  The steps marked * are possible only if these assumptions hold:\n" + text;
}

}  // namespace

std::string valueText(const Value& value) {
  if (value.kind != Value::Kind::List && value.kind != Value::Kind::Sequence) return printable(value.text);
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Value& item : value.items) items.push_back(valueText(item));
  return '[' + joined(items) + ']';
}

std::string eventText(const TraceStep& step) {
  if (!step.event) return step.isWait ? "(wait)" : "(silent)";
  if (step.arguments.empty()) return printable(*step.event);
  std::vector<std::string> arguments;
  for (const Argument& argument : step.arguments) addItems(argument.name, argument.value, nullptr, false, arguments);
  return fmt::format("{}({})", printable(*step.event), joined(arguments));
}

std::vector<std::string> stateItems(const Trace& trace, size_t position) {
  return itemsFrom(trace, 0, trace.columns.size(), position);
}

std::vector<std::string> changedItems(const Trace& trace, size_t position) {
  return itemsFrom(trace, 0, trace.columns.size(), position, position > 0 ? &trace.states[position - 1] : nullptr);
}

std::vector<std::string> lossItems(const Trace& trace, size_t position) {
  std::vector<std::string> items;
  for (const TraceMessage& message : trace.messages) {
    if (message.isLost && message.sent == position - 1) items.push_back(printable("loses " + message.value.text));
  }
  return items;
}

std::string causeText(const TraceStep& step) {
  if (step.event) return eventText(step);
  if (step.isWait) return "wait";
  if (step.by.empty()) return "silent";
  return fmt::format("{}, line {}", printable(step.by.front().machine), step.by.front().location.line);
}

std::string labelledList(std::string_view label, std::vector<std::string> items, const Style& style) {
  for (std::string& item : items) item = printable(item);
  const size_t width = std::max(style.width, 2 * label.size()) - label.size();
  return fmt::format("{}{}\n", label, joined(wrapped(items, width), '\n' + std::string(label.size(), ' ')));
}

std::string endingText(const Trace& trace) {
  const size_t last = trace.steps.size();
  if (!trace.loop) return trace.ends ? "The trace ends here: no step is possible." : "";
  if (*trace.loop + 1 == last) return fmt::format("Step {} repeats for ever.", last);
  return fmt::format("Steps {} to {} repeat for ever.", *trace.loop + 1, last);
}

std::string failureText(const Failure& failure) {
  std::vector<std::string> bindings;
  for (const Argument& each : failure.bindings) bindings.push_back(each.name + " = " + valueText(each.value));
  return fmt::format("At step {}, {}'{}' {}.", failure.step, bindings.empty() ? "" : "for " + joined(bindings) + ", ",
                     failure.part, failure.message);
}

std::string traceText(const Trace& trace, const std::string& file, const Style& style) {
  std::string text = TraceTable(trace, file, style).text();
  if (const std::string ending = endingText(trace); !ending.empty()) text += fmt::format("  {}\n", ending);
  if (trace.failure) text += fmt::format("  {}\n", style.paint(Ink::Bold, printable(failureText(*trace.failure))));
  text += messagesText(trace, style);
  if (trace.fault) text += diagnosticText(*trace.fault, style);
  return text + assumptionsText(trace, style);
}

}  // namespace fsmcheck::report
