#include "report/diff.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "report/equiv.hpp"
#include "report/json.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::report {
namespace {

using DiffStatus = MachineDiff::Status;
using DiffEdit = MachineDiff::Edit;

constexpr std::array<std::string_view, 8> kDiffStatuses = {"same",    "changed", "possibly changed", "added",
                                                           "removed", "unknown", "unreadable",       "skipped"};

std::string_view statusWord(DiffStatus status) { return kDiffStatuses[static_cast<size_t>(status)]; }

bool isWorthShowing(const MachineDiff& machine, size_t among) {
  return among == 1 || machine.status != DiffStatus::Same || !machine.edits.empty() || machine.isRenamed;
}

std::string versionText(const MachineDiff::Version& version) {
  return printable(version.name.empty() ? version.file : fmt::format("{} in {}", version.name, version.file));
}

std::string versionsText(const MachineDiff& machine) {
  if (machine.after.file.empty()) return versionText(machine.before);
  return versionText(machine.after) + (machine.isRenamed ? ", which was " + versionText(machine.before) : "");
}

std::string editsText(const MachineDiff& machine, const Style& style, std::string_view indent) {
  constexpr size_t kMostEdits = 40, kLongestEdit = 160;
  std::string text;
  for (const DiffEdit& edit : std::span(machine.edits).first(std::min(kMostEdits, machine.edits.size()))) {
    const auto kind = static_cast<size_t>(edit.kind);
    size_t end = std::min(kLongestEdit, edit.text.size());
    while (end < edit.text.size() && (edit.text[end] & 0xC0) == 0x80) ++end;
    const std::string line = fmt::format("{} {}{}{}", "-+~"[kind],
                                         edit.subject == DiffEdit::Subject::UntranslatedCode ? "untranslated: " : "",
                                         printable(edit.text.substr(0, end)), end < edit.text.size() ? "…" : "");
    text += fmt::format("{}{}\n", indent, style.paint(std::array{Ink::Bad, Ink::Good, Ink::Plain}[kind], line));
  }
  if (machine.edits.size() > kMostEdits)
    text += fmt::format("{}  and {} more\n", indent, machine.edits.size() - kMostEdits);
  return text;
}

std::string wordTitle(const Comparison& word) {
  if (word.outcome == Comparison::Outcome::Fault) {
    return fmt::format("The {} version faults:", word.sides[word.shownBy].name);
  }
  const char* what = !word.state.empty() ? "Another state"
                     : word.shownBy == 1 ? "Newly possible"
                                         : "No longer possible";
  return fmt::format("{}{}, {} {}:", what, word.mayDiffer ? ", perhaps" : "", word.state.empty() ? "in" : "after",
                     counted(word.word.size(), "step"));
}

std::string sentenceOf(const MachineDiff& machine) {
  if (machine.status == DiffStatus::Skipped)
    return "It has not changed, and cannot be read: " + printable(machine.errors.front().message);
  if (machine.reason.empty()) return {};
  return (machine.status == DiffStatus::Same ? "Proved: " : "Why: ") + printable(machine.reason);
}

std::string errorsText(const MachineDiff& machine, const Style& style) {
  std::string text;
  for (const Diagnostic& error : machine.errors) text += diagnosticText(error, style);
  return machine.status == DiffStatus::Skipped ? "" : text;
}

std::string diffSummary(std::span<const MachineDiff> machines) {
  if (machines.empty()) return "no machine was found";
  std::vector<std::string> parts;
  for (size_t status = 0; status < kDiffStatuses.size(); ++status) {
    const auto count = std::count_if(machines.begin(), machines.end(), [&](const MachineDiff& each) {
      return static_cast<size_t>(each.status) == status;
    });
    if (count > 0) parts.push_back(fmt::format("{} {}", count, kDiffStatuses[status]));
  }
  return fmt::format("{}: {}", counted(machines.size(), "machine"), joined(parts));
}

/// A run of backticks longer than any in the text, so that nothing in it can end the code.
std::string backticksFor(std::string_view text, size_t least) {
  std::string fence(least, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

std::string codeBlock(std::string_view language, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n{0}{1}\n{2}{0}\n", backticksFor(lines, 3), language, lines);
}

std::string codeSpan(const std::string& text) {
  const bool needsSpace = text.find('`') != std::string::npos;
  return fmt::format("{0}{1}{2}{1}{0}", backticksFor(text, 1), needsSpace ? " " : "", text);
}

void writeVersion(JsonWriter& json, const MachineDiff::Version& version) {
  if (version.file.empty()) {
    json.value(std::nullopt);
  } else {
    json.beginObject().field("file", version.file).field("machine", version.name).end();
  }
}

}  // namespace

bool isChange(DiffStatus status) {
  return status == DiffStatus::Changed || status == DiffStatus::PossiblyChanged || status == DiffStatus::Added ||
         status == DiffStatus::Removed;
}

std::string diffText(std::span<const MachineDiff> machines, const Style& style) {
  std::string text;
  for (const MachineDiff& machine : machines) {
    if (!isWorthShowing(machine, machines.size())) continue;
    const Ink ink = machine.status == DiffStatus::Same ? Ink::Good
                    : isChange(machine.status)         ? Ink::Bad
                                                       : Ink::Doubtful;
    text += fmt::format("{}  {}\n", style.paint(ink, statusWord(machine.status)), versionsText(machine));
    text += editsText(machine, style, "  ");
    for (const Comparison& word : machine.words) {
      text += fmt::format("  {}\n{}", style.paint(Ink::Bold, wordTitle(word)), comparisonDetails(word, style));
    }
    if (const std::string sentence = sentenceOf(machine); !sentence.empty()) text += fmt::format("  {}\n", sentence);
    text += trustText(machine.assumptions, style) + errorsText(machine, style) + (machines.size() > 1 ? "\n" : "");
  }
  return machines.size() == 1 ? text : text + diffSummary(machines) + '\n';
}

std::string diffMarkdown(std::span<const MachineDiff> machines) {
  std::string text = fmt::format("## Changes in behaviour\n\n{}\n", diffSummary(machines));
  for (const MachineDiff& machine : machines) {
    if (!isWorthShowing(machine, machines.size())) continue;
    text += fmt::format("\n### {}: {}\n", statusWord(machine.status), codeSpan(versionsText(machine)));
    text += codeBlock("diff", editsText(machine, {}, ""));
    for (const Comparison& word : machine.words) {
      text += fmt::format("\n{}\n{}", wordTitle(word), codeBlock("", comparisonDetails(word, {})));
    }
    const std::string sentence = sentenceOf(machine);
    text += codeBlock(
        "", (sentence.empty() ? "" : sentence + '\n') + trustText(machine.assumptions, {}) + errorsText(machine, {}));
  }
  return text;
}

std::string diffJson(std::span<const MachineDiff> machines) {
  constexpr std::array kKinds = {"removed", "added", "renamed"};
  constexpr std::array kSubjects = {"state", "transition", "untranslated"};
  JsonWriter json;
  json.beginObject(kLines);
  json.field("changed",
             std::any_of(machines.begin(), machines.end(), [](const auto& each) { return isChange(each.status); }));
  json.key("machines").beginArray(kLines);
  for (const MachineDiff& machine : machines) {
    json.beginObject(kLines).field("status",
                                   absl::StrReplaceAll(std::string(statusWord(machine.status)), {{" ", "_"}}));
    writeVersion(json.key("old"), machine.before);
    writeVersion(json.key("new"), machine.after);
    json.field("renamed", machine.isRenamed).field("reason", machine.reason).key("edits").beginArray(kLines);
    for (const DiffEdit& edit : machine.edits) {
      json.beginObject().field("kind", kKinds[static_cast<size_t>(edit.kind)]);
      json.field("subject", kSubjects[static_cast<size_t>(edit.subject)]).field("text", edit.text);
      json.field("file", edit.location.file).field("line", edit.location.line).end();
    }
    json.end().key("words").beginArray(kLines);
    for (const Comparison& word : machine.words) write(json, word);
    json.end().key("errors").beginArray(kLines);
    for (const Diagnostic& error : machine.errors) write(json, error);
    writeAssumptions(json.end(), machine.assumptions);
    json.end();
  }
  return json.end().end().take();
}

}  // namespace fsmcheck::report
