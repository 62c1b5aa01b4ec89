#include "report/lint.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/trace_text.hpp"
#include "report/verdict_text.hpp"

namespace fsmcheck::report {
namespace {

struct LintTotals {
  explicit LintTotals(const CodebaseLint& found) {
    for (const LintedMachine& machine : found.machines) {
      for (const Finding& finding : machine.lint.findings)
        ++(!finding.sure ? possible : finding.fails ? failing : warnings);
      undecided += machine.lint.undecided.size();
      silenced += machine.lint.silenced;
      unread += machine.errors.empty() ? 0 : 1;
      files.insert(machine.file);
    }
  }

  size_t failing = 0;
  size_t warnings = 0;
  size_t possible = 0;
  size_t undecided = 0;
  size_t silenced = 0;
  size_t unread = 0;
  std::set<std::string_view> files;
};

bool isOfOneMachine(const CodebaseLint& found) { return found.machines.size() == 1 && found.filesSearched.size() == 1; }

/// Each with the first code that calls for it.
std::vector<Diagnostic> assumptionsOf(const CodebaseLint& found) {
  std::vector<Diagnostic> all;
  std::set<std::string_view> said;
  for (const LintedMachine& machine : found.machines) {
    for (const Diagnostic& assumption : machine.lint.assumptions) {
      if (said.insert(assumption.message).second) all.push_back(assumption);
    }
  }
  return all;
}

void writeFindings(JsonWriter& json, const CodebaseLint& found, std::vector<Finding> Lint::*list) {
  json.beginArray(kLines);
  for (const LintedMachine& machine : found.machines) {
    for (const Finding& finding : machine.lint.*list) {
      const Location& at = finding.diagnostic.location;
      json.beginObject(finding.trace ? kLines : JsonWriter::Layout::Inline);
      json.field("rule", finding.rule).field("message", finding.diagnostic.message);
      json.field("file", at.file).field("line", at.line).field("column", at.column).field("machine", machine.name);
      if (list == &Lint::findings) json.field("sure", finding.sure);
      json.field("fails", finding.fails);
      if (!finding.diagnostic.hint.empty()) json.field("hint", finding.diagnostic.hint);
      if (!finding.proof.empty()) json.field("proof", finding.proof);
      if (finding.trace) write(json.key("trace"), *finding.trace);
      json.end();
    }
  }
  json.end();
}

void writeMachines(JsonWriter& json, const CodebaseLint& found) {
  json.beginArray(kLines);
  for (const LintedMachine& machine : found.machines) {
    json.beginObject().field("file", machine.file).field("name", machine.name);
    if (!machine.errors.empty()) {
      json.key("errors").beginArray();
      for (const Diagnostic& error : machine.errors) write(json, error);
      json.end();
    }
    json.end();
  }
  json.end();
}

std::string lintTotalsText(const CodebaseLint& found, const Style& style) {
  const LintTotals totals(found);
  std::vector<std::string> parts;
  const auto add = [&](size_t count, Ink ink, std::string_view singular, std::string_view plural = {}) {
    if (count > 0) parts.push_back(style.paint(ink, counted(count, singular, plural.empty() ? singular : plural)));
  };
  add(totals.failing, Ink::Bad, "finding", "findings");
  add(totals.warnings, Ink::Doubtful, "warning", "warnings");
  add(totals.possible, Ink::Doubtful, "possible finding", "possible findings");
  if (parts.empty()) parts.push_back(style.paint(Ink::Good, found.known > 0 ? "no new findings" : "no findings"));
  add(totals.undecided, Ink::Doubtful, "undecided");
  add(totals.unread, Ink::Bad, "with errors");
  add(found.unvisited, Ink::Doubtful, "not reached in the time");
  add(totals.silenced, Ink::Dim, "silenced");
  add(found.known, Ink::Dim, "in the baseline");
  add(found.gone, Ink::Good, "gone from the code but still in the baseline");
  const std::string subject =
      isOfOneMachine(found) ? printable(found.machines.front().file)
                            : counted(found.machines.size(), "machine") + " in " + counted(totals.files.size(), "file");
  return fmt::format("{}: {}\n", subject, joined(parts));
}

}  // namespace

std::string evidenceText(const Finding& finding, const std::string& file, const Style& style) {
  if (!finding.trace) return finding.proof.empty() ? "" : fmt::format("  Proved: {}.\n", printable(finding.proof));
  Trace trace = *finding.trace;
  trace.fault.reset();  // It is the finding itself.
  return traceText(trace, file, style);
}

std::string lintText(const CodebaseLint& found, const Style& style) {
  std::string text;
  // What fails comes last of the findings, where a terminal leaves it in sight.
  const auto add = [&](std::vector<Finding> Lint::*list, bool sure) {
    for (const LintedMachine& machine : found.machines) {
      for (const Finding& finding : machine.lint.*list) {
        if (finding.sure != sure) continue;
        Diagnostic diagnostic = finding.diagnostic;
        diagnostic.message = fmt::format("{}{} [{}]", sure ? "" : "possible: ", diagnostic.message, finding.rule);
        text += diagnosticText(std::move(diagnostic), style) + evidenceText(finding, machine.file, style) + '\n';
      }
    }
  };
  add(&Lint::findings, false);
  add(&Lint::findings, true);
  add(&Lint::undecided, true);
  return text + lintTotalsText(found, style) + trustText(assumptionsOf(found), style);
}

std::string lintJson(const CodebaseLint& found) {
  JsonWriter json;
  writeFindings(json.beginObject(kLines).key("findings"), found, &Lint::findings);
  writeFindings(json.key("undecided"), found, &Lint::undecided);
  writeAssumptions(json, assumptionsOf(found));
  if (!isOfOneMachine(found)) writeMachines(json.key("machines"), found);
  for (const auto& [key, count] : {std::pair{"silenced", LintTotals(found).silenced},
                                   {"known", found.known},
                                   {"gone", found.gone},
                                   {"unvisited", found.unvisited}}) {
    if (count > 0) json.field(key, count);
  }
  return json.end().take();
}

}  // namespace fsmcheck::report
