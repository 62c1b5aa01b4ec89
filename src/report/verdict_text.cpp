#include "report/verdict_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/equiv.hpp"

namespace fsmcheck::report {
namespace {

const char* sought(QueryKind kind) {
  return kind == QueryKind::Run ? "instance" : kind == QueryKind::Reach ? "way there" : "counterexample";
}

std::string foundText(const Result& result) {
  const Trace& trace = result.trace.value();
  const std::string steps = counted(trace.steps.size(), "step");
  const char* shortest = result.shortest ? ", the shortest" : "";
  if (result.kind == QueryKind::Reach) return fmt::format("reached in {}{}", steps, shortest);
  if (result.kind == QueryKind::Check) {
    return fmt::format("counterexample of {}{}{}", steps, trace.loop ? " that loops" : "", shortest);
  }
  if (trace.steps.size() == result.steps) return fmt::format("instance of {}", steps);
  return fmt::format("instance that ends after {}", steps);
}

std::string noneText(const Result& result) {
  if (result.proved) {
    const char* claim = result.kind == QueryKind::Check ? "holds" : "out of reach";
    const std::string method = result.method.empty() ? "" : fmt::format(" ({})", result.method);
    return fmt::format("UNSAT, proved: {} at every length{}", claim, method);
  }
  const std::string steps = counted(result.steps.value_or(0), "step");
  if (result.kind == QueryKind::Run) return fmt::format("UNSAT at {}: no instance of that length", steps);
  return fmt::format("UNSAT, holds to {} only: no {} that short", steps, sought(result.kind));
}

std::string unknownText(const Result& result) {
  std::string text = result.method.empty() ? "unknown" : "unknown: " + result.method;
  if (result.clearedSteps) {
    text += fmt::format("; no {} within {}", sought(result.kind), counted(*result.clearedSteps, "step"));
  }
  return text;
}

/// What the query's `expect` adds to the verdict, where that is worth saying.
const char* expectationText(const Result& result) {
  const bool wantsNone = result.kind == QueryKind::Check || result.kind == QueryKind::Equiv;
  const bool isUsual = result.expect != wantsNone;
  if (result.expect == (result.verdict == Verdict::Found)) return isUsual ? "" : ", as expected";
  if (wantsNone && isUsual) return "";
  return result.expect ? "; expected a trace" : "; expected none";
}

std::string vacuityText(const Result& result) {
  if (!result.vacuity) return "";
  const bool wouldPass = !result.ok && !result.expect;
  return fmt::format("; vacuous: {}{}", result.vacuity->message, wouldPass ? " (--allow-vacuous accepts that)" : "");
}

}  // namespace

std::string sweepSuffix(const Sweep& sweep) {
  std::vector<std::string> items;
  for (const auto& [name, value] : sweep) items.push_back(fmt::format("{}={}", printable(name), value));
  return items.empty() ? "" : " [" + joined(items) + ']';
}

std::string verdictText(const Result& result) {
  // A comparison's bounded pass is worded as any other.
  if (result.comparison && (result.verdict != Verdict::None || result.proved)) {
    const bool isDecided = result.verdict == Verdict::Found || result.verdict == Verdict::None;
    return comparisonVerdict(*result.comparison) + (isDecided ? expectationText(result) : "");
  }
  switch (result.verdict) {
    case Verdict::Found: return foundText(result) + expectationText(result);
    case Verdict::None: return noneText(result) + expectationText(result) + vacuityText(result);
    case Verdict::Fault: {
      const Trace& trace = result.trace.value();
      return fmt::format("fault at step {}{}", trace.steps.size(), trace.fault ? ": " + trace.fault->message : "");
    }
    case Verdict::Unknown: break;
  }
  return unknownText(result);
}

std::string trustText(std::span<const Diagnostic> assumptions, const Style& style) {
  std::string text;
  for (const Diagnostic& each : assumptions) {
    const std::string place = fmt::format("({}:{})", printable(each.location.file), each.location.line);
    text += fmt::format("  {} {} {}\n", style.paint(Ink::Doubtful, "assumes that"), each.message,
                        style.paint(Ink::Dim, place));
  }
  return text;
}

std::string verdictLine(const Result& result, const std::string& title, size_t titleWidth, const Style& style) {
  const Status status = statusOf(result);
  const std::string mark = status == Status::Passed   ? style.paint(Ink::Good, "PASS")
                           : status == Status::Failed ? style.paint(Ink::Bad, "FAIL")
                                                      : style.paint(Ink::Doubtful, "OPEN");
  const std::string shown = printable(title);
  const std::string padding(titleWidth - std::min(titleWidth, displayWidth(shown)), ' ');
  std::string text =
      fmt::format("{}  {}{}  {}\n", mark, style.paint(Ink::Bold, shown), padding, printable(verdictText(result)));
  for (const Diagnostic& note : result.notes) {
    text += fmt::format("  {} {}{}\n", style.paint(Ink::Doubtful, "note:"), printable(note.message),
                        note.hint.empty() ? "" : "; " + printable(note.hint));
  }
  return text + trustText(result.assumptions, style);
}

std::string summaryLine(std::span<const Answer> answers, const Style& style) {
  std::vector<std::string> parts;
  const auto add = [&](Status status, Ink ink, std::string_view word) {
    const auto count = std::count_if(answers.begin(), answers.end(),
                                     [&](const Answer& answer) { return statusOf(answer.result) == status; });
    if (count > 0) parts.push_back(style.paint(ink, fmt::format("{} {}", count, word)));
  };
  add(Status::Passed, Ink::Good, "passed");
  add(Status::Failed, Ink::Bad, "failed");
  add(Status::Undecided, Ink::Doubtful, "undecided");
  return fmt::format("{}{}{}\n", counted(answers.size(), "query", "queries"), parts.empty() ? "" : ": ", joined(parts));
}

}  // namespace fsmcheck::report
