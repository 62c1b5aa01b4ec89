#include "report/equiv.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/table.hpp"
#include "report/trace_text.hpp"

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

std::string stateText(const Trace& trace, size_t position) {
  const std::vector<Value>& state = trace.states[position];
  std::vector<std::string> items = stateItems(trace, position);
  if (trace.columns.size() == 1 || !trace.columns[1].isMachine) items[0] = valueText(state[0]);
  return printable(joined(items));
}

/// The side's state and outputs after `taken` steps of the word, and any silent steps that follow them.
Cell cellOf(const Comparison& comparison, const Side& side, size_t taken) {
  if (taken > side.steps.size()) return taken == side.steps.size() + 1 ? Cell{"(cannot)", Ink::Bad} : Cell();
  const size_t position = taken < side.steps.size() ? side.steps[taken] : side.trace.steps.size();
  Cell cell{stateText(side.trace, position), taken == comparison.word.size() && !side.follows ? Ink::Bad : Ink::Plain};
  if (taken > 0 && !comparison.options.byLanguage) {
    const std::vector<std::string>& given = side.trace.steps[side.steps[taken - 1]].outputs;
    if (!given.empty()) cell.text += printable(" / " + joined(given));
  }
  return cell;
}

std::string outputsText(const std::vector<std::string>& outputs) {
  return outputs.empty() ? "no output" : joined(outputs);
}

std::string conclusion(const Comparison& comparison) {
  const Side& own = comparison.sides[comparison.shownBy];
  const Side& other = comparison.sides[1 - comparison.shownBy];
  if (other.follows && !comparison.state.empty()) {
    return fmt::format("{} is then in {}, and {} is not.", own.name, comparison.state, other.name);
  }
  if (other.follows || comparison.options.byLanguage) {
    const char* word = comparison.word.empty() ? "the empty word" : "this word";
    return fmt::format("{} accepts {}, and {} does not.", own.name, word, other.name);
  }
  const TraceStep& last = comparison.word.back();
  if (other.steps.size() < comparison.word.size()) {
    return fmt::format("{} can take the last step, and {} cannot.", own.name, other.name);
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
      const std::string claim =
          how.refines ? fmt::format("refines, proved: {} {} all that {} does", second,
                                    how.byLanguage ? "accepts" : "allows", first)
                      : fmt::format("equivalent, proved: the same {}", how.byLanguage ? "accepted words" : "traces");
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
  if (comparison.outcome != Outcome::Different && !comparison.mayDiffer) return {};
  Table table;
  const auto title = [&](size_t side) { return Cell{printable(comparison.sides[side].name), Ink::Dim}; };
  table.add({{"step", Ink::Dim, true}, {"event", Ink::Dim}, title(0), title(1)});
  for (size_t taken = 0; taken <= comparison.word.size(); ++taken) {
    std::vector<Cell> row = {{std::to_string(taken), Ink::Dim, true},
                             {taken == 0 ? "" : printable(eventText(comparison.word[taken - 1])), Ink::Bold}};
    for (const Side& side : comparison.sides) row.push_back(cellOf(comparison, side, taken));
    table.add(std::move(row));
  }
  return fmt::format("{}  {}\n{}", table.text(style, 2), printable(conclusion(comparison)), provisoText(comparison));
}

void write(JsonWriter& json, const Comparison& comparison) {
  const bool hasWord =
      comparison.outcome == Outcome::Different || comparison.outcome == Outcome::Fault || comparison.mayDiffer;
  json.beginObject(kLines).field("verdict", outcomeName(comparison.outcome));
  json.field("by", comparison.options.byLanguage ? "language" : "traces").field("refines", comparison.options.refines);
  json.field("proved", comparison.outcome == Outcome::Equivalent).field("shortest", comparison.shortest);
  json.field("engine", comparison.engine).field("method", comparison.method);
  if (comparison.outcome == Outcome::Unknown) json.field("cleared", comparison.clearedSteps);
  if (!comparison.state.empty()) json.field("state", comparison.state);
  if (!hasWord) {
    json.field("word", std::nullopt).end();
    return;
  }
  json.key("word").beginArray(kLines);
  for (const TraceStep& step : comparison.word) write(json, step);
  json.end().field("shown_by", comparison.shownBy).key("sides").beginArray(kLines);
  for (const Side& side : comparison.sides) {
    json.beginObject(kLines).field("name", side.name).field("follows", side.follows).field("accepts", side.accepts);
    if (!side.trace.states.empty()) write(json.key("trace"), side.trace);
    json.end();
  }
  json.end().end();
}

}  // namespace fsmcheck::report
