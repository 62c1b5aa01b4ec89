#include "tools/cover/boundaries.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "certify/witness.hpp"
#include "model/chart.hpp"
#include "system/timing.hpp"

namespace fsmcheck {
namespace {

/// The conditions on clocks that hold as the transition is taken.
std::vector<Term> timeConditions(const model::Model& model, const model::Transition& row) {
  std::vector<Term> conditions = {model.behaviours[row.behaviour].guard.term};
  const auto& chart = model.machines[row.machine].chart;
  for (const model::Invariant& each : model.time.invariants) {
    const bool isAround =
        chart && each.state != kNone && row.source < chart->root() && chart->contains(each.state, row.source);
    if (each.machine == row.machine && (each.state == kNone || each.state == row.source || isAround))
      conditions.push_back(each.limit);
  }
  for (Term& condition : conditions) condition = isolateClocks(condition);
  return conditions;
}

}  // namespace

std::optional<Timer> timerOf(const LoadedSpec& spec, uint32_t event) {
  const auto timeout = std::ranges::find(spec.model.time.timeouts, event, &model::Timeout::event);
  if (!spec.system.timing || timeout == spec.model.time.timeouts.end()) return std::nullopt;
  for (const Clock& clock : spec.system.timing->clocks) {
    const Variable& variable = spec.system.variables[clock.variable];
    if (clock.variable >= spec.model.slots.size() && variable.name == spec.model.events[event].name)
      return Timer{&*timeout, variable.term};
  }
  return std::nullopt;
}

Term Boundary::step() const {
  Terms& terms = clock.store();
  const Term slack = terms.integer(isExact ? 0 : 1);
  return terms.leaf(Role::Takes, transition) && lessEqual(bound - slack, clock) && lessEqual(clock, bound + slack);
}

bool Boundary::isMetBy(const Execution& execution) const {
  const Observed observed({}, execution);
  for (size_t i = 0; i < execution.steps.size(); ++i) {
    if (std::ranges::count(execution.steps[i].transitions, transition) > 0 && observed.holds(step(), i)) return true;
  }
  return false;
}

std::vector<Boundary> boundariesOf(const LoadedSpec& spec, const Targets& targets) {
  const model::Model& model = spec.model;
  std::vector<Boundary> all;
  for (uint32_t index = 0; spec.system.timing && index < model.transitions.size(); ++index) {
    // Within a step, an action may have set the clock since the step began.
    if (!targets.isAuthored(index) || targets.isWithinStep(index)) continue;
    const size_t first = all.size();
    const auto add = [&](Term clock, Term bound, std::string_view name) {
      const auto isSame = [&](const Boundary& other) { return other.clock == clock && other.bound == bound; };
      if (std::ranges::any_of(std::span(all).subspan(first), isSame)) return;
      const std::string value = bound.isConstant() ? bound.value().toString() : "its bound";
      all.push_back({index, clock, bound, fmt::format("{} at {}", name, value)});
    };
    for (const Term atom : clockAtoms(timeConditions(model, model.transitions[index]))) {
      const ClockLimit limit = limitOf(atom).value();
      add(limit.clock, limit.bound, model.slots[limit.clock.index()].name);
    }
    if (const std::optional<Timer> timer = timerOf(spec, model.transitions[index].event)) {
      for (const std::optional<int64_t>& delay : {timer->timeout->earliest, timer->timeout->latest}) {
        if (delay) add(timer->clock, model.terms->integer(*delay), "the timeout");
      }
    }
  }
  return all;
}

std::vector<Path> settleBoundaries(Survey& survey, std::vector<Boundary>& boundaries) {
  std::vector<Path> paths;
  std::vector<Boundary*> open;
  for (Boundary& each : boundaries) {
    if (survey.standing(each.transition) == Survey::Standing::Reached) open.push_back(&each);
  }
  while (!open.empty()) {
    const std::vector<Boundary*> asked = std::exchange(open, {});
    std::vector<Goal> goals;
    goals.reserve(asked.size());
    for (const Boundary* each : asked) goals.push_back({ReachGoal{each->clock.store().boolean(false), each->step()}});
    const auto isNeeded = [&](size_t i) { return asked[i]->standing == Survey::Standing::Open; };
    survey.solve(goals, survey.budget(), isNeeded, [&](size_t i, Answer answer) {
      if (answer.witness) {
        for (Boundary* each : asked) {
          if (each->isMetBy(*answer.witness)) each->standing = Survey::Standing::Reached;
        }
        paths.push_back(std::move(answer.path));
      } else if (!answer.proved) {
        asked[i]->method = std::move(answer.method);
      } else if (std::exchange(asked[i]->isExact, false)) {
        open.push_back(asked[i]);
      } else {
        asked[i]->standing = Survey::Standing::Dead;
      }
    });
  }
  return paths;
}

}  // namespace fsmcheck
