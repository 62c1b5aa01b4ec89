#include "report/cover.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/json.hpp"
#include "report/trace_text.hpp"

namespace fsmcheck::report {
namespace {

using Fate = Account::Status;

const char* fateName(Fate status) {
  return status == Fate::Covered ? "covered" : status == Fate::Dead ? "dead" : "unknown";
}

const char* criterionName(Criterion criterion) {
  return criterion == Criterion::States ? "states" : criterion == Criterion::Pairs ? "pairs" : "transitions";
}

size_t count(const auto& items, Fate status) {
  return std::count_if(items.begin(), items.end(), [&](const auto& item) { return item.account.status == status; });
}

/// "8 transitions: 7 covered, 1 dead"
std::string fateTotalsText(const auto& items, std::string_view noun, const Style& style) {
  std::vector<std::string> parts;
  for (const auto& [status, ink] :
       {std::pair{Fate::Covered, Ink::Good}, {Fate::Dead, Ink::Bad}, {Fate::Unknown, Ink::Doubtful}}) {
    if (const size_t found = count(items, status); found > 0)
      parts.push_back(style.paint(ink, counted(found, fateName(status), fateName(status))));
  }
  return counted(items.size(), noun) + (parts.empty() ? "" : ": " + joined(parts)) + '\n';
}

std::string transitionText(const Coverage::Transition& row) {
  return fmt::format("{}: {}{}{} -> {}", row.machine, row.source, row.event ? " + " : "", row.event.value_or(""),
                     row.target);
}

/// Nothing for what is covered.
std::string accountText(const Account& account, const std::string& subject, const Style& style) {
  if (!account.reason) return {};
  const Location& at = account.reason->location;
  return fmt::format("{}  {}  {}\n",
                     account.status == Fate::Dead ? style.paint(Ink::Bad, "DEAD") : style.paint(Ink::Doubtful, "OPEN"),
                     style.paint(Ink::Bold, printable(subject)),
                     printable(fmt::format("{}:{}: {}", at.file, at.line, account.reason->message)));
}

}  // namespace

std::string testText(const Trace& test, size_t number, const Style& style) {
  constexpr size_t kIndent = 2;
  std::string text = fmt::format("{}, {} from {}\n", style.paint(Ink::Bold, fmt::format("test {}", number)),
                                 counted(test.steps.size(), "step"), joined(stateItems(test, 0)));
  std::vector<std::string> events;
  events.reserve(test.steps.size());
  for (const TraceStep& step : test.steps) {
    events.push_back(eventText(step));
    if (!test.columns.empty() && test.columns.back().isTime)
      events.back() += " at " + test.states[events.size()].back().text;
    if (!step.outputs.empty()) events.back() += " / " + printable(joined(step.outputs, " "));
    if (!step.assumptions.empty()) events.back() += " (assumed)";
  }
  for (const std::string& line : wrapped(events, style.width - kIndent)) text.append(kIndent, ' ').append(line) += '\n';
  return text;
}

std::string coverageText(const Coverage& coverage, const Style& style) {
  std::string text;
  for (const Coverage::State& state : coverage.states) {
    if (state.account.reason)
      text += accountText(state.account, fmt::format("{}: {}", state.machine, state.name), style);
  }
  for (const Coverage::Transition& row : coverage.transitions) {
    if (row.account.reason) text += accountText(row.account, transitionText(row), style);
  }
  for (const auto& [first, second, account] : coverage.pairs) {
    if (!account.reason) continue;
    const auto& rows = coverage.transitions;
    text += accountText(account, transitionText(rows[first]) + ", then " + transitionText(rows[second]), style);
  }
  for (const auto& [row, condition, account] : coverage.boundaries) {
    if (account.reason)
      text += accountText(account, transitionText(coverage.transitions[row]) + ", with " + condition, style);
  }
  if (coverage.fault) {
    text += fmt::format("{}  the spec faults, and no test takes a step that does\n{}", style.paint(Ink::Bad, "FAIL"),
                        traceText(*coverage.fault, coverage.spec.path(), style));
  } else if (!coverage.faultsUnknown.empty()) {
    text +=
        fmt::format("{}  whether the spec faults: {}\n", style.paint(Ink::Doubtful, "OPEN"), coverage.faultsUnknown);
  }
  if (coverage.testCount > 0) text.insert(0, "\n");
  text += coverage.criterion == Criterion::States ? fateTotalsText(coverage.states, "state", style)
                                                  : fateTotalsText(coverage.transitions, "transition", style);
  if (coverage.criterion == Criterion::Pairs) text += fateTotalsText(coverage.pairs, "pair", style);
  if (!coverage.boundaries.empty()) {
    const size_t unknown = count(coverage.boundaries, Fate::Unknown);
    text += fmt::format("{}: {} covered, {} out of reach{}\n",
                        counted(coverage.boundaries.size(), "boundary", "boundaries"),
                        count(coverage.boundaries, Fate::Covered), count(coverage.boundaries, Fate::Dead),
                        unknown > 0 ? fmt::format(", {} unknown", unknown) : "");
  }
  return text +
         fmt::format("{}, {} in all\n", counted(coverage.testCount, "test"), counted(coverage.stepCount, "step"));
}

bool isUndecided(const Coverage& coverage) {
  const size_t unknown = count(coverage.transitions, Fate::Unknown) + count(coverage.states, Fate::Unknown) +
                         count(coverage.pairs, Fate::Unknown) + count(coverage.boundaries, Fate::Unknown);
  return unknown > 0 || !coverage.faultsUnknown.empty();
}

CoverageJson::CoverageJson(std::function<void(std::string_view)> sink) : sink_(std::move(sink)) {
  json_.beginObject(kLines).key("tests").beginArray(kLines);
}

void CoverageJson::add(const Trace& test) {
  write(json_, test);
  sink_(json_.take());
}

void CoverageJson::finish(const Coverage& coverage) {
  const auto writePlace = [&](std::string_view file, uint32_t line) {
    if (file != coverage.spec.path()) json_.field("file", file);
    json_.field("line", line);
  };
  json_.end().field("file", coverage.spec.path()).field("criterion", criterionName(coverage.criterion));
  json_.field("steps", coverage.stepCount).key("transitions").beginArray(kLines);
  for (const Coverage::Transition& row : coverage.transitions) {
    json_.beginObject().field("machine", row.machine).field("source", row.source).field("event", row.event);
    if (!row.guard.empty()) json_.field("guard", row.guard);
    json_.field("target", row.target);
    writePlace(row.file, row.line);
    writeAccount(row.account);
  }
  json_.end();
  if (coverage.criterion == Criterion::States) {
    json_.key("states").beginArray(kLines);
    for (const Coverage::State& state : coverage.states) {
      json_.beginObject().field("machine", state.machine).field("state", state.name);
      writePlace(state.file, state.line);
      writeAccount(state.account);
    }
    json_.end();
  }
  if (coverage.criterion == Criterion::Pairs) {
    json_.key("pairs").beginArray(kLines);
    for (const Coverage::Pair& pair : coverage.pairs) {
      json_.beginObject().field("first", pair.first).field("second", pair.second);
      writeAccount(pair.account);
    }
    json_.end();
  }
  if (!coverage.boundaries.empty()) {
    json_.key("boundaries").beginArray(kLines);
    for (const Coverage::Boundary& boundary : coverage.boundaries) {
      json_.beginObject().field("transition", boundary.transition).field("condition", boundary.condition);
      writeAccount(boundary.account);
    }
    json_.end();
  }
  json_.key("fault");
  coverage.fault ? write(json_, *coverage.fault) : void(json_.value(std::nullopt));
  if (!coverage.faultsUnknown.empty()) json_.field("faults_unknown", coverage.faultsUnknown);
  sink_(json_.end().take());
}

/// It closes the object.
void CoverageJson::writeAccount(const Account& account) {
  constexpr size_t kAccountsInPiece = 1000;
  json_.field("status", fateName(account.status));
  if (account.status == Fate::Covered) json_.field("test", account.test);
  if (account.reason) write(json_.key("reason"), *account.reason);
  json_.end();
  if (++accounts_ % kAccountsInPiece == 0) sink_(json_.take());
}

}  // namespace fsmcheck::report
