#include "tools/replay/judge.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/diagnostics.hpp"
#include "base/plain_text.hpp"
#include "check/describe.hpp"
#include "tools/replay/lines.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck::logs {
namespace {

using Outcome = Replay::Outcome;

constexpr std::string_view kStampForms = "write a number, or a date such as 2027-01-04T10:00:00.250Z";

std::string outputsText(const auto& names) {
  return names.empty() ? "no output" : fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

Judge::Judge(Replay& result, const ReplayOptions& options, const Budget& budget)
    : result_(result),
      spec_(result.spec.loaded()),
      budget_(budget),
      events_(spec_.model),
      timeUnit_(options.timeUnit),
      unitsPerSecond_(unitsPerSecond(timeUnit_)),
      startTime_(options.startTime) {
  if (!startTime_.empty() && startTime_ != "any" && !readStamp(startTime_, unitsPerSecond_)) {
    throw InputError(fmt::format("'{}' is no time to start at", startTime_), std::string(kStampForms) + ", or 'any'");
  }
  if (!spec_.system.timing) follower_.emplace(spec_, budget);
  for (uint32_t i = 0; i < spec_.model.outputs.size(); ++i) outputs_[spec_.model.outputs[i].name] = i;
}

Judge::Run& Judge::runOf(std::string_view name) {
  if (current_ && (isInTrace_ || current_->name == name)) return *current_;
  const auto [entry, isNew] = runs_.try_emplace(std::string(name));
  if (isNew) {
    entry->second.name = entry->first;
    if (follower_) {
      entry->second.followed = follower_->start(std::nullopt);
    } else {
      entry->second.timed = timed().start(std::nullopt);
    }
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
    if (start.time) {
      run.timed = timed().start(std::nullopt);
      hasReadTime_ = true;
      if (recordings_) recordings_->back().hasTime = true;
    }
    if (follow(run, [&](auto& follower, auto& own) { return !(own = follower.start(start)).positions.empty(); }))
      return;
  } catch (const InputError& error) {
    cause = error.diagnostics().front().message;
    isStale = true;
  }
  const bool isSure = isStale || follow(run, [](auto&, auto& own) { return own.isComplete; });
  if (Replay::Finding* finding = stop(run, {line}, isSure ? Outcome::Illegal : Outcome::Unknown, isStale)) {
    finding->where.message = std::move(cause);
    finding->step = 0;
  }
}

void Judge::endTrace() {
  Replay::Log& log = result_.logs.back();
  for (auto& [name, run] : runs_) {
    follow(run, [](auto& follower, auto& own) { follower.finish(own); });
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
  hasWarnedOfUnknownEvent_ = hasReadTime_ = false;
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

void Judge::abandon(const std::string& reason) {
  const auto goesOn = [](const auto& entry) { return !entry.second.hasStopped; };
  if (std::ranges::none_of(runs_, goesOn)) runOf(runs_.empty() ? "" : "(any that is not read)");
  for (auto& [name, run] : runs_) {
    if (run.hasStopped) continue;
    if (Replay::Finding* finding = stop(run, {}, Outcome::Unknown)) finding->where.message = reason;
  }
}

/// The first stamp of a run also decides when the run began. A number counts from 0, unless it looks like the time
/// since 1970 or the log has several runs. Otherwise the run began at any time before that record.
std::optional<Stamp> Judge::stampOf(Run& run, const Record& record) {
  constexpr int64_t kSecondsUntil2001 = 1'000'000'000;
  if (record.time.empty()) return std::nullopt;
  const auto refuse = [&](std::string message, std::string_view hint) {
    throw InputError({aboutLine(result_.logs.back().path, record.line, record.text, nullptr, std::move(message),
                                fmt::format("{}; --no-time ignores time stamps", hint))});
  };
  std::optional<Stamp> stamp = readStamp(record.time, unitsPerSecond_);
  if (!stamp) refuse(fmt::format("'{}' is no time", shortened(record.time)), kStampForms);
  if (!run.timed && run.steps > 0)
    refuse("this record has a time, but the first of its run has none", "give each a time");
  if (!run.timed) run.timed = timed().start(std::nullopt);
  hasReadTime_ = true;
  if (recordings_) (*recordings_)[run.recording].hasTime = true;
  if (!run.origin && run.steps == 0) {
    const bool countsFromZero = !stamp->isDate && stamp->time < kSecondsUntil2001 && record.run.empty();
    run.origin = startTime_.empty() && countsFromZero ? Stamp() : readStamp(startTime_, unitsPerSecond_);
  }
  if (run.origin && stamp->isDate != run.origin->isDate)
    refuse("this run mixes dates and numbers", "write its times in one form");
  return stamp;
}

bool Judge::judge(Run& run, const Record& record) {
  if (follower_ && follower_->isCrowded()) {
    std::vector<Follower::Run*> followed;
    for (auto& entry : runs_) followed.push_back(&entry.second.followed);
    follower_->forget(followed);
  }

  if (record.event && !isUtf8(*record.event)) {
    throw InputError({aboutLine(result_.logs.back().path, record.line, record.text, nullptr,
                                "this event's name is not UTF-8", std::string(kSaveAsUtf8))});
  }
  const std::optional<Stamp> stamp = stampOf(run, record);
  try {
    observe(record);
  } catch (const InputError& error) {
    Replay::Finding* finding = stop(run, record, Outcome::Illegal, true);
    if (!finding) return !run.name.empty();
    follow(run, [&](auto& follower, auto& own) {
      const Observation impossible{.hasOutputs = true, .outputs = {kNone}};
      follower.advance(own, impossible);
      describeStates(*finding, follower.steps(), follower.explain(own, impossible, {}, {}));
    });
    finding->where.message = error.diagnostics().front().message;
    finding->where.hint = error.diagnostics().front().hint;
    return !run.name.empty();
  }
  if (stamp && run.origin) seen_.time = stamp->time - run.origin->time;
  if (recordings_) {
    (*recordings_)[run.recording].steps.emplace_back(seen_,
                                                     record.isWait ? "a wait" : record.event.value_or("a silent step"));
  }
  if (seen_.time && seen_.time < run.time) {
    throw InputError(
        {aboutLine(result_.logs.back().path, record.line, record.text, nullptr,
                   "this time is earlier than the one before it, or than the start", "sort the records by time")});
  }
  if (!follow(run, [&](auto& follower, auto& own) { return follower.advance(own, seen_); })) {
    explainRefusal(run, record);
    return !run.name.empty();
  }
  if (seen_.time) run.time = *seen_.time;
  if (stamp && !run.origin) {
    run.origin = stamp;
    timed_->restartTime(run.timed.value());
  }
  const std::optional<Execution>& fault = run.timed ? timed_->fault : follower_->fault;
  if (fault && !std::exchange(hasWarnedOfFault_, true)) {
    Diagnostic warning = describe(run.timed ? timed_->spec() : spec_, *fault).fault.value();
    warning.severity = Diagnostic::Severity::Warning;
    warning.message =
        fmt::format("another run faults at {}:{}: {}", result_.logs.back().path, record.line, warning.message);
    result_.warnings.push_back(std::move(warning));
  }
  if (record.isWait) return true;
  ++run.steps;
  ++result_.logs.back().steps;
  return true;
}

/// Throws InputError if the spec has no such step anywhere.
void Judge::observe(const Record& record) {
  seen_.isSilent = !record.event && !record.isWait;
  seen_.event = kNone;
  seen_.arguments.clear();
  if (const auto index = record.event ? events_.eventNamed(*record.event) : std::nullopt) {
    const model::Event& event = spec_.model.events[seen_.event = *index];
    if (!event.parameters.empty() || !record.arguments.empty()) {
      arguments_ = record.arguments;
      for (size_t i = 0; i < record.others.size() && record.arguments.empty(); ++i) {
        const auto isNamed = [&](const model::Parameter& each) { return each.argument->name == record.others[i].name; };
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
  seen_.time = seen_.after ? seen_.after->time : std::nullopt;
  seen_.mayBeWait = record.isWait || (seen_.isSilent && seen_.time);
}

/// A machine that ignores unhandled events would pass any log at all, even one in the wrong format, so that is said.
void Judge::noteUnknownEvent(const Record& record, std::string_view event) {
  if (!(follower_ ? follower_->steps() : timed().steps()).mayBeIgnored(kNone)) events_.refuse(event);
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
  follow(run, [&](auto& follower, auto& own) {
    const std::optional<Execution> fault = follower.fault;
    const Outcome outcome = fault ? Outcome::Fault : own.isComplete ? Outcome::Illegal : Outcome::Unknown;
    Replay::Finding* finding = stop(run, record, outcome);
    if (!finding) return;
    const Refusal refusal =
        follower.explain(own, seen_, subjectOf(record), run.origin && run.origin->isDate ? ' ' + timeUnit_ : "");
    describeStates(*finding, follower.steps(), refusal);
    if (fault) {
      finding->fault = describe(follower.spec(), *fault).fault.value();
      finding->where.message = "the spec faults: " + finding->fault->message;
    } else if (outcome == Outcome::Unknown) {
      finding->where.message =
          run.timed ? "there are too many runs to follow them all, and those that were followed do not fit"
                    : "a free value has too many values to follow them all, and those that were tried do not fit";
    } else {
      finding->where.message =
          refusal.cause.empty() ? causeOfRefusal(record, follower.steps(), refusal.states) : refusal.cause;
      finding->deadline = refusal.deadline;
    }
  });
}

std::string Judge::subjectOf(const Record& record) const {
  std::string subject(record.event.value_or("a silent step"));
  if (seen_.event == kNone || seen_.arguments.empty() || subject.ends_with(')')) return subject;
  std::vector<std::string_view> values;
  for (const ArgumentText& argument : arguments_) values.push_back(argument.value);
  return fmt::format("{}({})", subject, fmt::join(values, ", "));
}

std::string Judge::causeOfRefusal(const Record& record, const EventSteps& steps,
                                  const std::vector<State>& states) const {
  std::vector<uint32_t> actions = steps.silentActions();
  if (!seen_.isSilent) actions = {seen_.event == kNone ? kNone : steps.actionOf(seen_.event)};
  const std::string subject = subjectOf(record);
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

void Judge::describeStates(Replay::Finding& finding, const EventSteps& steps, const Refusal& refusal) const {
  finding.before = describe(spec_, Execution{refusal.states.front()});
  for (const std::string& clock : refusal.vagueClocks) {
    dropColumn(finding.before, clock.ends_with(']') ? clock.substr(0, clock.find('[', clock.rfind('.') + 1)) : clock);
  }
  finding.stateCount = refusal.states.size();
  finding.allowed = steps.possibleEvents(refusal.states);
}

}  // namespace fsmcheck::logs
