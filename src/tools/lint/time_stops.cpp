// Time that cannot go on: a bound runs out and no step is possible, or steps go on for ever within a bounded time.
#include <fmt/core.h>

#include "system/monitor.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

struct Holdup {
  Place place;
  std::string text;
  Term condition;  // Where it is in force.
};

/// What keeps time from passing in a state: whatever is urgent there, or else the bound that runs out first.
Holdup holdupIn(Linter& linter, const State& state) {
  const model::Model& model = linter.model;
  const Timing& timing = *linter.spec.system.timing;
  if (evaluate(timing.urgent, state).isTrue()) {
    for (const auto& [condition, place] : model.time.urgent) {
      if (evaluate(withEnabledAt(linter.spec.system, condition, state), state).isTrue())
        return {place, "this is urgent", timing.urgent};
    }
    for (uint32_t i = 0; i < model.time.committed.size(); ++i) {
      if (evaluate(model.time.committed[i], state).isTrue())
        return {model.machines[i].place, model.machines[i].name + " is in a committed state", timing.urgent};
    }
  }
  const ClockInvariant* first = nullptr;
  const auto timeLeft = [&](const ClockInvariant& each) {
    return evaluate(each.limit.bound, state) - state[each.limit.clock.index()];
  };
  for (const ClockInvariant& each : timing.invariants) {
    if (evaluate(each.when, state).isTrue() && (!first || timeLeft(each) < timeLeft(*first))) first = &each;
  }
  if (!first) return {model.machines.front().place, "what follows cannot wait", model.terms->boolean(true)};
  for (const model::Invariant& each : model.time.invariants) {
    if (each.when == first->when && each.limit == first->limit.toTerm())
      return {each.place, fmt::format("the invariant '{}' bounds it", each.text), each.when};
  }
  const std::string& timer = linter.spec.system.variables[first->limit.clock.index()].name;
  for (const model::Timeout& each : model.time.timeouts) {
    if (model.events[each.event].name == timer) return {each.place, "this timeout must strike", first->when};
  }
  return {model.machines.front().place, "an invariant bounds it", first->when};
}

const State& lastStateOf(const Execution& witness) { return witness.state(witness.steps.size()); }

/// `elsewhere` leaves out what has been reported.
void probeTimeLock(Linter& linter, Term elsewhere) {
  const auto goal = [&, elsewhere] {
    return linter.reaching(linter.enabledness.ended() && timeIsBounded(linter) && elsewhere);
  };
  const auto word = [&, elsewhere](const Execution& witness) -> Probe::Wording {
    const Holdup holdup = holdupIn(linter, lastStateOf(witness));
    probeTimeLock(linter, elsewhere && !holdup.condition);
    return {holdup.place, fmt::format("time stops: {}, and no step is possible", holdup.text),
            "a run ends there, so some transition should be possible before the time is up"};
  };
  linter.add({"time-stops", linter.model.machines.front().place, {}, "whether time can stop", goal, word});
}

}  // namespace

Term timeIsBounded(const Linter& linter) {
  const auto& timing = linter.spec.system.timing;
  if (!timing || !linter.wants("time-stops")) return linter.model.terms->boolean(false);
  std::vector<Term> cases = {timing->urgent};
  for (const ClockInvariant& each : timing->invariants) cases.push_back(each.when);
  return linter.model.terms->any(cases);
}

void findTimeStops(Linter& linter) {
  if (timeIsBounded(linter).isFalse()) return;
  const model::Model& model = linter.model;
  probeTimeLock(linter, !model.terminal);
  const auto word = [&](const Execution& witness) -> Probe::Wording {
    const Holdup holdup = holdupIn(linter, lastStateOf(witness));
    return {holdup.place,
            fmt::format("time can only converge: {}, and the steps that can follow never change that", holdup.text),
            "from there on, every run takes endlessly many steps in a bounded time"};
  };
  linter.add({"time-stops",
              model.machines.front().place,
              {nullptr, 1},
              "whether time can always go on",
              [&] { return timeTrapGoal(linter.spec.system, std::nullopt); },
              word});
}

}  // namespace fsmcheck
