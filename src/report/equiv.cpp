#include "report/equiv.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/table.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::report {
namespace {

using Outcome = Comparison::Outcome;
using Side = Comparison::Side;

const char* outcomeName(Outcome outcome) {
  switch (outcome) {
    case Outcome::Equivalent: return "equivalent";
    case Outcome::Different: return "different";
    case Outcome::Fault: return "fault";
    case Outcome::Unknown: break;
  }
  return "unknown";
}

/// The word, with a column for each side and a row for each hidden step. A side shows whole states where the table then
/// fits, and else what each step changes.
class WordTable {
 public:
  WordTable(const Comparison& comparison, const Style& style) : comparison_(comparison), style_(style) {
    addRows();
    chooseWidths();
  }

  std::string text() const {
    Table table;
    const auto title = [&](size_t side) { return Cell{printable(comparison_.sides[side].name), Ink::Dim}; };
    table.add({{}, {"step", Ink::Dim, true}, {"event", Ink::Dim}, title(0), title(1)});
    for (const Row& row : rows_) {
      const std::array lines = {linesOf(row, 0), linesOf(row, 1)};
      for (size_t i = 0; i < std::max({lines[0].size(), lines[1].size(), size_t{1}}); ++i) {
        std::vector<Cell> cells = {{row.repeats ? "│" : "", Ink::Doubtful}, {}, {}};
        if (i == 0)
          cells = {cells[0], {row.number, Ink::Dim, true}, {row.event, row.number.empty() ? Ink::Dim : Ink::Bold}};
        for (size_t side = 0; side < 2; ++side) {
          cells.push_back({i < lines[side].size() ? lines[side][i] : "", row.entries[side].ink});
        }
        table.add(std::move(cells));
      }
    }
    return table.text(style_, kIndent);
  }

 private:
  static constexpr size_t kIndent = 2;
  static constexpr size_t kLeastWidth = 24;

  struct Entry {
    std::optional<size_t> position;  // In the side's trace.
    std::string note;
    Ink ink = Ink::Plain;
  };
  struct Row {
    std::string number;  // Empty for a hidden step.
    std::string event;
    std::array<Entry, 2> entries;
    bool repeats = false;
  };

  void addRows() {
    rows_.push_back({"0", "", {Entry{0}, Entry{0}}});
    for (size_t taken = 0;; ++taken) {
      for (size_t side = 0; side < 2; ++side) addHiddenSteps(side, taken);
      if (taken == comparison_.word.size()) return;
      rows_.push_back(
          {std::to_string(taken + 1), eventText(comparison_.word[taken]), {entryOf(0, taken), entryOf(1, taken)}});
    }
  }

  /// Those that follow `taken` steps of the word.
  void addHiddenSteps(size_t index, size_t taken) {
    const Side& side = comparison_.sides[index];
    if (taken > side.steps.size()) return;
    const size_t end = taken < side.steps.size() ? side.steps[taken] : side.trace.steps.size();
    for (size_t i = taken == 0 ? 0 : side.steps[taken - 1] + 1; i < end; ++i) {
      Row& row = rows_.emplace_back(Row{.event = '(' + causeText(side.trace.steps[i]) + ')'});
      row.entries[index].position = i + 1;
      row.repeats = index == comparison_.shownBy && comparison_.repeatsFrom && i >= *comparison_.repeatsFrom;
    }
  }

  Entry entryOf(size_t index, size_t taken) const {
    const Side& side = comparison_.sides[index];
    if (taken >= side.steps.size()) return {std::nullopt, taken == side.steps.size() ? "(cannot)" : "", Ink::Bad};
    const TraceStep& step = side.trace.steps[side.steps[taken]];
    Entry entry{side.steps[taken] + 1, "",
                taken + 1 == comparison_.word.size() && !side.follows ? Ink::Bad : Ink::Plain};
    if (!comparison_.options.byLanguage && !step.outputs.empty()) entry.note = printable("/ " + joined(step.outputs));
    if (step.event && !comparison_.word[taken].event) entry.note += fmt::format(" (on {})", eventText(step));
    return entry;
  }

  void chooseWidths() {
    size_t used = 0;
    std::array<size_t, 2> needed = {0, 0};
    for (const Row& row : rows_) {
      used = std::max(used, kIndent + sizeof "│ step" + displayWidth(row.event) + 2 * Table::kGap);
      for (size_t side = 0; side < 2; ++side) {
        for (const std::string& line : linesOf(row, side)) needed[side] = std::max(needed[side], displayWidth(line));
      }
    }
    const size_t room = std::max(style_.width, used + 2 * kLeastWidth) - used;
    for (size_t side = 0; side < 2; ++side) {
      const size_t share = room - std::min(needed[1 - side], room / 2);
      if (needed[side] > share) widths_[side] = share;
    }
  }

  std::vector<std::string> linesOf(const Row& row, size_t side) const {
    const Entry& entry = row.entries[side];
    if (!entry.position) return {entry.note};
    const Trace& trace = comparison_.sides[side].trace;
    std::vector<std::string> items =
        widths_[side] ? changedItems(trace, *entry.position) : stateItems(trace, *entry.position);
    const auto machines =
        std::count_if(trace.columns.begin(), trace.columns.end(), [](const auto& each) { return each.isMachine; });
    if (machines == 1 && !widths_[side]) items[0] = valueText(trace.states[*entry.position][0]);
    for (std::string& loss : lossItems(trace, *entry.position)) items.push_back(std::move(loss));
    if (items.empty()) items.emplace_back("·");
    if (!entry.note.empty()) items.back() += ' ' + entry.note;
    return widths_[side] ? wrapped(items, *widths_[side]) : std::vector{joined(items)};
  }

  const Comparison& comparison_;
  const Style& style_;
  std::vector<Row> rows_;
  std::array<std::optional<size_t>, 2> widths_;  // Of a side that shows only changes.
};

const char* semanticsOf(const CompareOptions& how) {
  return how.byLanguage ? "language" : how.byFailures ? "failures" : "traces";
}

std::string outputsText(const std::vector<std::string>& outputs) {
  return outputs.empty() ? "no output" : joined(outputs);
}

std::string conclusion(const Comparison& comparison) {
  const Side& own = comparison.sides[comparison.shownBy];
  const Side& other = comparison.sides[1 - comparison.shownBy];
  if (comparison.repeatsFrom) {
    return fmt::format("{} can then repeat the steps marked │ for ever, and {} cannot go on silently.", own.name,
                       other.name);
  }
  if (!comparison.refused.empty()) {
    std::vector<std::string> events;
    for (const TraceStep& step : comparison.refused)
      events.push_back(step.event ? eventText(step) : "to give an output");
    return fmt::format("{} can then come to rest and refuse {}, and {} cannot.", own.name, joined(events, " and "),
                       other.name);
  }
  if (other.follows && !comparison.state.empty()) {
    return fmt::format("{} is then in {}, and {} is not.", own.name, comparison.state, other.name);
  }
  if (other.follows || comparison.options.byLanguage) {
    const char* word = comparison.word.empty() ? "the empty word" : "this word";
    return fmt::format("{} accepts {}, and {} does not.", own.name, word, other.name);
  }
  const TraceStep& last = comparison.word.back();
  if (other.steps.size() < comparison.word.size()) {
    constexpr size_t kMostListed = 3;
    std::vector<std::string> events;
    for (const TraceStep& step : comparison.instead) {
      if (events.size() <= kMostListed) events.push_back(events.size() < kMostListed ? eventText(step) : "others");
    }
    return fmt::format("{} can take the last step, and {} cannot{}.", own.name, other.name,
                       events.empty() ? "" : "; it can take " + joined(events, " or "));
  }
  return fmt::format("At the last step {} can give {}, where {} gives {}.", own.name, outputsText(last.outputs),
                     other.name, outputsText(other.trace.steps[other.steps.back()].outputs));
}

/// What untranslated code must decide for the two runs to part as they do.
std::string provisoText(const Comparison& comparison) {
  if (!comparison.mayDiffer) return {};
  std::map<size_t, std::vector<std::string>> byStep;
  for (const Side& side : comparison.sides) {
    const auto add = [&](size_t step, const std::vector<Diagnostic>& assumptions) {
      for (const Diagnostic& each : assumptions) {
        std::vector<std::string>& items = byStep[step];
        const std::string text = printable(each.message);
        if (std::count(items.begin(), items.end(), text) == 0) items.push_back(text);
      }
    };
    add(0, side.trace.assumptions);
    for (size_t i = 0; i < side.trace.steps.size(); ++i) {
      add(std::upper_bound(side.steps.begin(), side.steps.end(), i) - side.steps.begin(),
          side.trace.steps[i].assumptions);
    }
  }
  std::string text;
  for (const auto& [step, items] : byStep) {
    for (const std::string& item : items) text += fmt::format("    at step {}, {}\n", step, item);
  }
  return text.empty() ? text : "  That is so if untranslated code can decide like this:\n" + text;
}

}  // namespace

std::string comparisonVerdict(const Comparison& comparison) {
  const CompareOptions& how = comparison.options;
  const std::string& first = comparison.sides[0].name;
  const std::string& second = comparison.sides[1].name;
  switch (comparison.outcome) {
    case Outcome::Equivalent: {
      const std::string claim = how.refines ? fmt::format("refines, proved: {} {} all that {} does", second,
                                                          how.byLanguage   ? "accepts"
                                                          : how.byFailures ? "allows and may refuse"
                                                                           : "allows",
                                                          first)
                                            : fmt::format("equivalent, proved: the same {}",
                                                          how.byLanguage ? "accepted words" : semanticsOf(how));
      return fmt::format("{} at every length ({})", claim, comparison.method);
    }
    case Outcome::Different:
      return fmt::format("{}: a word of {} tells them apart{}", how.refines ? "does not refine" : "different",
                         counted(comparison.word.size(), "step"), comparison.shortest ? ", the shortest" : "");
    case Outcome::Fault: {
      const Side& side = comparison.sides[comparison.shownBy];
      return fmt::format("fault in {} at step {}: {}", side.name, side.trace.steps.size(),
                         side.trace.fault.value().message);
    }
    case Outcome::Unknown: break;
  }
  const auto& cleared = comparison.clearedSteps;
  return fmt::format("unknown: {}{}", comparison.method,
                     cleared ? fmt::format("; no difference within {}", counted(*cleared, "step")) : "");
}

std::string comparisonDetails(const Comparison& comparison, const Style& style) {
  const Side& shown = comparison.sides[comparison.shownBy];
  if (comparison.outcome == Outcome::Fault) return traceText(shown.trace, shown.name, style);
  if (comparison.outcome != Outcome::Different && !comparison.mayDiffer)
    return trustText(comparison.assumptions, style);
  return fmt::format("{}  {}\n{}", WordTable(comparison, style).text(), printable(conclusion(comparison)),
                     provisoText(comparison));
}

void write(JsonWriter& json, const Comparison& comparison) {
  const bool hasWord =
      comparison.outcome == Outcome::Different || comparison.outcome == Outcome::Fault || comparison.mayDiffer;
  json.beginObject(kLines).field("verdict", outcomeName(comparison.outcome));
  json.field("by", semanticsOf(comparison.options)).field("refines", comparison.options.refines);
  if (!comparison.options.hidden.empty()) json.field("hidden", comparison.options.hidden);
  json.field("proved", comparison.outcome == Outcome::Equivalent).field("shortest", comparison.shortest);
  json.field("engine", comparison.engine).field("method", comparison.method);
  if (comparison.outcome == Outcome::Unknown) json.field("cleared", comparison.clearedSteps);
  if (!comparison.state.empty()) json.field("state", comparison.state);
  if (!comparison.assumptions.empty()) {
    json.key("assumptions").beginArray(kLines);
    for (const Diagnostic& assumption : comparison.assumptions) write(json, assumption);
    json.end();
  }
  if (!hasWord) {
    json.field("word", std::nullopt).end();
    return;
  }
  json.key("word").beginArray(kLines);
  for (const TraceStep& step : comparison.word) write(json, step);
  json.end();
  if (comparison.repeatsFrom) json.field("repeats_from", comparison.repeatsFrom);
  if (!comparison.refused.empty()) {
    json.key("refused").beginArray(kLines);
    for (const TraceStep& step : comparison.refused) write(json, step);
    json.end();
  }
  json.field("shown_by", comparison.shownBy).key("sides").beginArray(kLines);
  for (const Side& side : comparison.sides) {
    json.beginObject(kLines).field("name", side.name).field("follows", side.follows).field("accepts", side.accepts);
    if (!side.trace.states.empty()) write(json.key("trace"), side.trace);
    json.end();
  }
  json.end().end();
}

}  // namespace fsmcheck::report
