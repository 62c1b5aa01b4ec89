#include "tools/replay/timed_follower.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "system/firing.hpp"
#include "term/walk.hpp"
#include "tools/replay/deadline.hpp"

namespace fsmcheck::logs {
namespace {

constexpr size_t kMostZones = 1 << 16;
constexpr int64_t kMostCuts = 1 << 10;

LoadedSpec withPlainClocks(const LoadedSpec& timed) {
  LoadedSpec spec{timed.path, timed.format, timed.options, timed.sources, {},
                  {},         timed.origin, timed.model,   timed.system};
  spec.system.timing.reset();
  return spec;
}

std::vector<ClockLimit> limitsIn(const System& system, const Action& action) {
  std::vector<Term> terms;
  for (const Part& part : action.parts) {
    for (const Move& move : part.moves) {
      terms.push_back(move.guard);
      for (const Term term : termsOf(system.effects[move.effect])) terms.push_back(term);
    }
  }
  for (Term& term : terms) term = isolateClocks(term);
  std::vector<ClockLimit> limits;
  for (const Term atom : clockAtoms(terms)) limits.push_back(limitOf(atom).value());
  return limits;
}

/// Each of its zones becomes those on either side of the bound.
void cut(std::vector<ExactZone>& zones, size_t clock, const Gap& bound) {
  for (size_t i = 0, end = zones.size(); i < end; ++i) {
    if (zones[i](clock, 0) <= bound || zones[i](0, clock) <= !bound) continue;
    zones.push_back(zones[i]);
    zones[i].constrain(clock, 0, bound);
    zones.back().constrain(0, clock, !bound);
  }
}

}  // namespace

/// Positions of which none can do all that another can.
class TimedFollower::Gathering {
 public:
  Gathering(Run& run, const std::vector<bool>& timers) : run_(run), timers_(timers) {}

  void add(Position position) {
    std::vector<size_t>& alike = byState_[position.state];
    for (const size_t index : alike) {
      if (absorbs(positions_[index], position)) return;
    }
    if (positions_.size() == kMostZones) {
      run_.isComplete = false;
      return;
    }
    std::erase_if(alike, [&](size_t index) { return isCovered_[index] = absorbs(position, positions_[index]); });
    // Time runs on, so it is the latest that a new one is likely to repeat.
    constexpr size_t kMostCompared = 256;
    if (alike.size() == kMostCompared) alike.erase(alike.begin());
    alike.push_back(positions_.size());
    positions_.push_back(std::move(position));
    isCovered_.push_back(false);
  }

  /// All that were added and were new then.
  const std::vector<Position>& added() const { return positions_; }

  std::vector<Position> take() {
    std::vector<Position> kept;
    for (size_t i = 0; i < positions_.size(); ++i) {
      if (!isCovered_[i]) kept.push_back(std::move(positions_[i]));
    }
    return kept;
  }

 private:
  bool absorbs(Position& wider, const Position& other) const {
    Budget::tick();
    if (!wider.zone.covers(other.zone, timers_)) return false;
    for (const uint32_t transition : other.pending) {
      if (std::ranges::count(wider.pending, transition) == 0) wider.pending.push_back(transition);
    }
    return true;
  }

  Run& run_;
  const std::vector<bool>& timers_;
  std::vector<Position> positions_;
  std::vector<bool> isCovered_;
  absl::flat_hash_map<State, std::vector<size_t>> byState_;
};

TimedFollower::TimedFollower(const LoadedSpec& spec) : TimedFollower(trackingTime(spec)) {}

TimedFollower::TimedFollower(std::unique_ptr<const LoadedSpec> timed)
    : timing_(timed->system.timing),
      spec_(withPlainClocks(*timed)),
      steps_(spec_),
      largest_(now() + 1, Number(0)),
      isTimer_(now() + 1),
      taken_(spec_.model.transitions.size()) {
  for (const Clock& clock : timing_->clocks) clockOf_.emplace(clock.variable, clockOf_.size() + 1);
  const auto note = [&](const ClockLimit& limit) {
    std::optional<Number>& largest = largest_[clockOf_.at(limit.clock.index())];
    const std::optional<Number>& high = limit.bound.range().high;
    largest = largest && high ? std::max(largest, high) : std::nullopt;
  };
  for (const Action& action : spec_.system.actions) {
    if (action.internal) internalActions_.push_back(limits_.size());
    for (const ClockLimit& limit : limits_.emplace_back(limitsIn(spec_.system, action))) note(limit);
  }
  for (const auto& [variable, clock] : clockOf_)
    isTimer_[clock] = variable >= spec_.model.slots.size() && clock != now();
  for (const ClockInvariant& invariant : timing_->invariants) {
    note(invariant.limit);
    isTimer_[clockOf_.at(invariant.limit.clock.index())] = false;
  }
}

TimedFollower::Run TimedFollower::start(const std::optional<StateDemand>& demand) {
  Run run{.showsSilentSteps = demand.has_value()};
  for (State& state : steps_.starts(run.isComplete)) {
    Position position{std::move(state), ExactZone(now() + 1)};
    for (const auto& [variable, clock] : clockOf_)
      position.zone.assign(clock, std::exchange(position.state[variable], 0));
    if (keepInvariants(position) && meet(position, demand)) run.positions.push_back(std::move(position));
  }
  return run;
}

bool TimedFollower::advance(Run& run, const Observation& seen) {
  fault.reset();
  run.knowsTime |= seen.time.has_value();
  std::vector<Position> before = wait(run, seen.time);
  if (seen.time) std::erase_if(before, [&](Position& position) { return !position.zone.fix(now(), *seen.time); });
  std::vector<Position> next = fire(run, before, seen);
  if (next.empty()) return false;
  run.positions = std::move(next);
  if (run.positions.size() == 1) finish(run);
  return true;
}

void TimedFollower::finish(Run& run) {
  for (Position& position : run.positions) {
    for (const uint32_t transition : std::exchange(position.pending, {})) taken_[transition] = true;
  }
}

void TimedFollower::restartTime(Run& run) const {
  for (Position& position : run.positions) position.zone.assign(now(), 0);
  run.knowsTime = true;
}

/// No guard compares two clocks, so it need not lie in the zone, as long as each of its values occurs there.
State TimedFollower::pointOf(const Position& position) const {
  State point = position.state;
  for (const auto& [variable, clock] : clockOf_) point[variable] = position.zone.someValue(clock);
  return point;
}

bool TimedFollower::keepInvariants(Position& position) const {
  return std::all_of(timing_->invariants.begin(), timing_->invariants.end(), [&](const ClockInvariant& each) {
    return !evaluate(each.when, position.state).isTrue() ||
           position.zone.constrain(clockOf_.at(each.limit.clock.index()), 0,
                                   {false, evaluate(each.limit.bound, position.state), !each.limit.strict});
  });
}

bool TimedFollower::meet(Position& position, const std::optional<StateDemand>& demand) const {
  if (!demand) return true;
  State state = position.state;
  for (const auto& [slot, value] : demand->slots) {
    const auto clock = clockOf_.find(slot);
    if (clock == clockOf_.end()) continue;
    if (!position.zone.fix(clock->second, value)) return false;
    state[slot] = value;
  }
  return demand->isMetBy(spec_.model, state);
}

void TimedFollower::extrapolate(const Run& run, Position& position) {
  largest_[now()] = run.knowsTime ? std::nullopt : std::optional(Number(0));
  if (!run.showsSilentSteps) position.zone.extrapolate(largest_);
}

/// All that waits and silent steps lead to, by that time.
std::vector<TimedFollower::Position> TimedFollower::wait(Run& run, const std::optional<Number>& until) {
  Gathering all(run, isTimer_);
  const auto add = [&](Position position, bool widens) {
    if (!evaluate(timing_->urgent, position.state).isTrue()) position.zone.delay();
    if (widens) extrapolate(run, position);
    if (keepInvariants(position) && (!until || position.zone.constrain(now(), 0, {.most = *until})))
      all.add(std::move(position));
  };
  for (const Position& position : run.positions) add(position, !run.knowsTime || run.positions.size() > 1);
  for (size_t i = 0; !run.showsSilentSteps && !steps_.silentActions().empty() && i < all.added().size(); ++i) {
    forEachPart(run, Position(all.added()[i]), {.isSilent = true},
                [&](const Position& from, const State& point, const std::vector<Step>& steps) {
                  for (const Step& step : steps) {
                    if (std::optional<Position> next = after(from, point, step)) add(std::move(*next), true);
                  }
                });
  }
  return all.take();
}

std::vector<TimedFollower::Position> TimedFollower::fire(Run& run, std::span<const Position> from,
                                                         const Observation& seen) {
  Gathering next(run, isTimer_);
  const auto add = [&](Position position) {
    if (meet(position, seen.after)) next.add(std::move(position));
  };
  const auto take = [&](const Position& part, const State& point, const std::vector<Step>& steps) {
    bool hasStep = false;
    for (const Step& step : steps) {
      std::optional<Position> reached = after(part, point, step);
      hasStep |= reached || step.fault;
      const bool givesOutputs = !seen.hasOutputs || std::ranges::is_permutation(step.outputs, seen.outputs);
      if (reached && givesOutputs) add(std::move(*reached));
    }
    if (hasStep || seen.isSilent || !seen.outputs.empty() || !steps_.mayBeIgnored(seen.event) ||
        comesEarly(seen.event, point))
      return;
    for (State& state : steps_.afterIgnoring(part.state)) add({std::move(state), part.zone, part.pending});
  };
  for (const Position& position : from) {
    if (seen.mayBeWait) add(position);
    if (seen.isSilent || !seen.mayBeWait) forEachPart(run, position, seen, take);
  }
  return next.take();
}

/// Calls `take` for each part of the position in which the observed event has the same steps throughout.
void TimedFollower::forEachPart(Run& run, const Position& position, const Observation& seen, Take take) {
  const uint32_t action = seen.isSilent || seen.event == kNone ? kNone : steps_.actionOf(seen.event);
  std::vector<uint32_t> actions = internalActions_;
  if (action != kNone) actions.push_back(action);
  if (seen.isSilent) actions.insert(actions.end(), steps_.silentActions().begin(), steps_.silentActions().end());

  std::vector<ExactZone> zones = {position.zone};
  for (const uint32_t each : actions) {
    for (const ClockLimit& limit : limits_[each]) {
      const size_t clock = clockOf_.at(limit.clock.index());
      if (position.zone.isFixed(clock)) continue;
      if (limit.bound.isConstant() || (!spec_.system.actions[each].internal && !limit.bound.mentions(Role::Input))) {
        cut(zones, clock, {false, evaluate(limit.bound, position.state), !limit.strict});
        continue;
      }
      // The bound is not known until the step is under way, so each value that it may have makes a cut.
      const Interval& range = limit.bound.range();
      Number bound = std::max((-position.zone(0, clock).most).floor(), range.low.value_or(0));
      for (int64_t cuts = 0; !(range.high && bound > *range.high) && Gap{.most = bound} <= position.zone(clock, 0);
           bound = bound + 1) {
        if (++cuts > kMostCuts) {
          run.isComplete = false;
          break;
        }
        cut(zones, clock, {false, bound, !limit.strict});
      }
    }
  }
  for (ExactZone& zone : zones) {
    const Position part{position.state, std::move(zone), position.pending};
    const State point = pointOf(part);
    take(part, point,
         seen.isSilent ? steps_.silentFrom(point, run.isComplete)
                       : steps_.from(point, action, seen.arguments, run.isComplete));
  }
}

/// A clock is assigned only whole numbers, so one that has kept its value at the point has kept it throughout.
std::optional<TimedFollower::Position> TimedFollower::after(const Position& from, const State& point,
                                                            const Step& step) {
  if (step.fault) {
    if (!fault) fault = Execution{point, {step}};
    return std::nullopt;
  }
  Position next{step.after, from.zone, from.pending};
  for (const auto& [variable, clock] : clockOf_) {
    if (const Number value = std::exchange(next.state[variable], 0); value != point[variable])
      next.zone.assign(clock, value);
  }
  // Else positions would be told apart by timers that have stopped.
  for (const Clock& clock : timing_->clocks) {
    if (!evaluate(clock.matters, next.state).isTrue()) next.zone.assign(clockOf_.at(clock.variable), 0);
  }
  for (const uint32_t transition : step.transitions) {
    if (!taken_[transition] && std::count(next.pending.begin(), next.pending.end(), transition) == 0)
      next.pending.push_back(transition);
  }
  return keepInvariants(next) ? std::optional(std::move(next)) : std::nullopt;
}

/// A machine that ignores unhandled events does not excuse a timer that strikes before its time.
bool TimedFollower::comesEarly(uint32_t event, State point) const {
  const std::vector<model::Timeout>& timeouts = spec_.model.time.timeouts;
  const auto timeout = std::ranges::find(timeouts, event, &model::Timeout::event);
  const auto isPending = [&](const model::Delay& each) {
    return each.event == event && point[each.counter.index()] > 0;
  };
  if (timeout == timeouts.end()) return std::ranges::any_of(spec_.model.time.delays, isPending);
  for (const Clock& clock : timing_->clocks) {
    if (spec_.system.variables[clock.variable].name != spec_.model.events[event].name) continue;
    return evaluate(clock.matters, point).isTrue() && point[clock.variable] < timeout->earliest.value_or(0);
  }
  return false;
}

Refusal TimedFollower::explain(Run run, const Observation& seen, std::string_view subject, std::string_view unit) {
  const auto byLatest = [&](const Position& a, const Position& b) { return a.zone(now(), 0) < b.zone(now(), 0); };
  const auto lengthText = [&](const Number& length, bool isReached) {
    if (length == 0) return std::string("an instant");  // The bound is strict.
    return fmt::format("{}{}{}", isReached ? "" : "more than ", length.toString(), unit);
  };
  std::vector<Position> before = wait(run, seen.time);
  Refusal refusal;
  if (seen.time) {
    Position latest = *std::max_element(before.begin(), before.end(), byLatest);
    std::erase_if(before, [&](Position& position) { return !position.zone.fix(now(), *seen.time); });
    if (before.empty()) {
      const Gap end = latest.zone(now(), 0);
      refusal.cause = fmt::format("a deadline was missed by {}", lengthText(*seen.time - end.most, end.isReached));
      latest.zone.constrain(0, now(), {.most = -end.most});
      State beyond = latest.state;
      for (const auto& [variable, clock] : clockOf_) {
        const Gap& most = latest.zone(clock, 0);
        beyond[variable] = most.isUnbounded ? 0 : most.most + Number(1) / 2;
      }
      refusal.deadline = deadlineAt(spec_, *timing_, latest.state, beyond);
      before = {std::move(latest)};
    }
  }
  for (const Position& position : before) refusal.states.push_back(pointOf(position));
  for (const auto& [variable, clock] : clockOf_) {
    if (!before.front().zone.isFixed(clock)) refusal.vagueClocks.push_back(spec_.system.variables[variable].name);
  }
  if (!seen.time || !refusal.cause.empty() || seen.after) return refusal;

  // Each clock has passed all its bounds by then, unless silent steps set it back.
  Number horizon = 1;
  for (size_t clock = 1; clock < now(); ++clock) horizon = horizon + largest_[clock].value_or(*seen.time);
  std::optional<Gap> soonest, latest;
  for (const Position& position : fire(run, wait(run, *seen.time + horizon), seen)) {
    if (position.zone(now(), 0) < Gap{.most = *seen.time}) {
      latest = std::max(latest, std::optional(position.zone(now(), 0)));
    } else {
      soonest = std::max(soonest, std::optional(position.zone(0, now())));
    }
  }
  if (soonest) {
    refusal.cause =
        fmt::format("{} comes {} too soon", subject, lengthText(-soonest->most - *seen.time, soonest->isReached));
  } else if (latest) {
    refusal.cause =
        fmt::format("{} comes {} too late", subject, lengthText(*seen.time - latest->most, latest->isReached));
  }
  return refusal;
}

}  // namespace fsmcheck::logs
