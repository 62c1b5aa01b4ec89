#include "tools/replay/judge.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "base/plain_text.hpp"
#include "check/describe.hpp"
#include "tools/replay/lines.hpp"

namespace fsmcheck::logs {
namespace {

using Outcome = Replay::Outcome;

std::string outputsText(const auto& names) {
  return names.empty() ? "no output" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Judge::Judge(Replay& result, const Budget& budget)
    : result_(result), spec_(result.spec.loaded()), budget_(budget), events_(spec_.model), follower_(spec_, budget) {
  for (uint32_t i = 0; i < spec_.model.outputs.size(); ++i) outputs_[spec_.model.outputs[i].name] = i;
}

Judge::Run& Judge::runOf(std::string_view name) {
  if (current_ && (isInTrace_ || current_->name == name)) return *current_;
  const auto [entry, isNew] = runs_.try_emplace(std::string(name));
  if (isNew) {
    entry->second = {entry->first, follower_.start(std::nullopt)};
    ++result_.logs.back().runs;
    if (recordings_) {
      entry->second.recording = recordings_->size();
      recordings_->push_back({entry->first});
    }
  }
  return *(current_ = &entry->second);
}

void Judge::beginTrace(const std::string& name, uint64_t line, const RecordedState* state) {
  endTrace();
  Run& run = runOf(name);
  isInTrace_ = true;
  if (!state) return;
  std::string cause = "the spec does not start in the state that is recorded";
  bool isStale = false;
  try {
    const StateDemand start = demandOf(*state);
    if (recordings_) recordings_->back().start = start;
    run.followed = follower_.start(start);
    if (!run.followed.positions.empty()) return;
  } catch (const InputError& error) {
    cause = error.diagnostics().front().message;
    isStale = run.followed.isComplete = true;
  }
  if (Replay::Finding* finding =
          stop(run, {line}, run.followed.isComplete ? Outcome::Illegal : Outcome::Unknown, isStale)) {
    finding->where.message = std::move(cause);
    finding->step = 0;
  }
}

void Judge::endTrace() {
  Replay::Log& log = result_.logs.back();
  for (auto& [name, run] : runs_) {
    follower_.finish(run.followed);
    if (run.hasStopped || result_.expect.value_or(Outcome::Legal) == Outcome::Legal) continue;
    if (++log.unexpectedRuns <= Replay::Log::kMaxFindings) log.legalRuns.push_back(name);
  }
  runs_.clear();
  current_ = nullptr;
  isInTrace_ = false;
}

void Judge::endLog() {
  endTrace();
  Replay::Log& log = result_.logs.back();
  log.fails = log.unexpectedRuns > 0 || (log.runs == 0 && result_.expect);
  std::sort(log.legalRuns.begin(), log.legalRuns.end());
  hasWarnedOfUnknownEvent_ = false;
  if (!states_ || states_->stranger.empty()) return;
  result_.warnings.push_back(diagnose(Diagnostic::Severity::Warning, {},
                                      fmt::format("{} records '{}', which {} does not have, so that is not checked",
                                                  result_.logs.back().path, states_->stranger, spec_.path)));
  states_->stranger.clear();
}

bool Judge::take(const Record& record) {
  Run& run = runOf(record.run);
  if (run.hasStopped) return true;
  try {
    budget_.check();
    return budget_.enforce([&] { return judge(run, record); });
  } catch (const Undecided& undecided) {
    if (Replay::Finding* finding = stop(run, record, Outcome::Unknown)) finding->where.message = undecided.what();
    return false;
  }
}

bool Judge::judge(Run& run, const Record& record) {
  if (follower_.isCrowded()) {
    std::vector<Follower::Run*> followed;
    for (auto& entry : runs_) followed.push_back(&entry.second.followed);
    follower_.forget(followed);
  }

  if (record.event && !isUtf8(*record.event)) {
    throw InputError({aboutLine(result_.logs.back().path, record.line, record.text, nullptr,
                                "this event's name is not UTF-8", std::string(kSaveAsUtf8))});
  }
  try {
    observe(record);
  } catch (const InputError& error) {
    follower_.advance(run.followed, {.hasOutputs = true, .outputs = {kNone}});
    if (Replay::Finding* finding = stop(run, record, Outcome::Illegal, true)) {
      describeStates(*finding, follower_.statesBefore());
      finding->where.message = error.diagnostics().front().message;
      finding->where.hint = error.diagnostics().front().hint;
    }
    return !run.name.empty();
  }
  if (recordings_) (*recordings_)[run.recording].steps.emplace_back(seen_, record.event.value_or("a silent step"));
  if (!follower_.advance(run.followed, seen_)) {
    explainRefusal(run, record);
    return !run.name.empty();
  }
  if (follower_.fault && !std::exchange(hasWarnedOfFault_, true)) {
    Diagnostic warning = describe(spec_, *follower_.fault).fault.value();
    warning.severity = Diagnostic::Severity::Warning;
    warning.message =
        fmt::format("another run faults at {}:{}: {}", result_.logs.back().path, record.line, warning.message);
    result_.warnings.push_back(std::move(warning));
  }
  ++run.steps;
  ++result_.logs.back().steps;
  return true;
}

/// Throws InputError if the spec has no such step anywhere.
void Judge::observe(const Record& record) {
  seen_.isSilent = !record.event;
  seen_.event = kNone;
  seen_.arguments.clear();
  if (const auto index = record.event ? events_.eventNamed(*record.event) : std::nullopt) {
    const model::Event& event = spec_.model.events[seen_.event = *index];
    if (!event.parameters.empty() || !record.arguments.empty()) {
      arguments_ = record.arguments;
      for (size_t i = 0; i < record.others.size() && record.arguments.empty(); ++i) {
        const auto isNamed = [&](const model::Parameter& each) { return each.name == record.others[i].name; };
        if (std::any_of(event.parameters.begin(), event.parameters.end(), isNamed))
          arguments_.push_back(record.others[i]);
      }
      seen_.arguments = readArguments(event, arguments_);
    }
  } else if (auto call = record.event ? events_.read(*record.event) : std::nullopt) {
    seen_.event = call->event;
    seen_.arguments = std::move(call->arguments);
  } else if (record.event) {
    noteUnknownEvent(record, *record.event);
  }

  seen_.hasOutputs = record.hasOutputs;
  seen_.outputs.clear();
  for (const std::string_view name : record.outputs) {
    const auto found = outputs_.find(name);
    seen_.outputs.push_back(found == outputs_.end() ? kNone : found->second);
  }
  if (seen_.outputs.size() > 1) {
    std::sort(seen_.outputs.begin(), seen_.outputs.end());
    seen_.outputs.erase(std::unique(seen_.outputs.begin(), seen_.outputs.end()), seen_.outputs.end());
  }
  seen_.after.reset();
  if (record.after) seen_.after = demandOf(*record.after);
}

/// A machine that ignores unhandled events would pass any log at all, even one in the wrong format, so that is said.
void Judge::noteUnknownEvent(const Record& record, std::string_view event) {
  if (!follower_.steps().mayBeIgnored(kNone)) events_.refuse(event);
  if (std::exchange(hasWarnedOfUnknownEvent_, true)) return;
  Diagnostic& warning = result_.warnings.emplace_back(aboutLine(
      result_.logs.back().path, record.line, record.text, nullptr,
      fmt::format("there is no event '{}', so the machine ignores it, and any others like it", shortened(event))));
  warning.severity = Diagnostic::Severity::Warning;
}

StateDemand Judge::demandOf(const RecordedState& state) {
  if (!states_) states_.emplace(spec_.model);
  return states_->read(state);
}

void Judge::explainRefusal(Run& run, const Record& record) {
  const Outcome outcome = follower_.fault           ? Outcome::Fault
                          : run.followed.isComplete ? Outcome::Illegal
                                                    : Outcome::Unknown;
  const std::vector<State> states = follower_.statesBefore();
  Replay::Finding* finding = stop(run, record, outcome);
  if (!finding) return;
  describeStates(*finding, states);
  if (follower_.fault) {
    finding->fault = describe(spec_, *follower_.fault).fault.value();
    finding->where.message = "the spec faults: " + finding->fault->message;
  } else if (outcome == Outcome::Unknown) {
    finding->where.message =
        "a free value has too many values to follow them all, and those that were tried do not fit";
  } else {
    finding->where.message = causeOfRefusal(record, states);
  }
}

std::string Judge::causeOfRefusal(const Record& record, const std::vector<State>& states) const {
  const EventSteps& steps = follower_.steps();
  std::vector<uint32_t> actions = steps.silentActions();
  if (!seen_.isSilent) actions = {seen_.event == kNone ? kNone : steps.actionOf(seen_.event)};
  std::string subject(record.event.value_or("a silent step"));
  if (seen_.event != kNone && !seen_.arguments.empty() && !subject.ends_with(')')) {
    std::vector<std::string_view> values;
    for (const ArgumentText& argument : arguments_) values.push_back(argument.value);
    subject += fmt::format("({})", fmt::join(values, ", "));
  }

  std::vector<std::string> others;
  bool isComplete = true;
  for (const State& state : states) {
    for (const uint32_t action : actions) {
      for (Step& step : steps.from(state, action, seen_.arguments, isComplete)) {
        std::sort(step.outputs.begin(), step.outputs.end());
        if (!seen_.hasOutputs || step.outputs == seen_.outputs)
          return subject + " does not lead to the state that is recorded";
        const std::string given = outputsText(describe(spec_, step).outputs);
        if (std::count(others.begin(), others.end(), given) == 0) others.push_back(given);
      }
    }
  }
  if (others.empty()) return subject + " cannot happen here";
  return fmt::format("{} gives {} here, but the log has {}", subject, fmt::join(others, " or "),
                     outputsText(record.outputs));
}

Replay::Finding* Judge::stop(Run& run, const Record& record, Outcome outcome, bool isStale) {
  Replay::Log& log = result_.logs.back();
  run.hasStopped = true;
  log.outcome = std::max(log.outcome, outcome);
  const bool isExpected = outcome == result_.expect && !isStale;
  if (!isExpected && outcome != Outcome::Unknown) ++log.unexpectedRuns;
  log.undecidedRuns += outcome == Outcome::Unknown ? 1 : 0;
  if (++log.stoppedRuns > Replay::Log::kMaxFindings) return nullptr;
  Replay::Finding& finding = log.findings.emplace_back();
  finding = {outcome, aboutLine(log.path, record.line, record.text, nullptr, {}), run.name, run.steps + 1};
  finding.event = record.event;
  finding.isStale = isStale;
  return &finding;
}

void Judge::describeStates(Replay::Finding& finding, const std::vector<State>& states) const {
  finding.before = describe(spec_, Execution{states.front()});
  finding.stateCount = states.size();
  finding.allowed = follower_.steps().possibleEvents(states);
}

}  // namespace fsmcheck::logs
