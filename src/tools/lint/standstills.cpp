// Ways of getting nowhere. A machine that may not stop where it is either has no step, with the others (a deadlock) or
// without them (it is stuck), or goes on but cannot finish. Each such state falls under one rule.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "system/monitor.hpp"
#include "system/stepper.hpp"
#include "tools/lint/linter.hpp"

namespace fsmcheck {
namespace {

/// Each takes a search of its own.
constexpr size_t kMostStatesForRule = 10;

/// Where one machine is at the end of a trace.
struct Whereabouts {
  Whereabouts(const model::Model& model, uint32_t index, const Execution& execution) {
    const model::Machine& machine = model.machines[index];
    const State& state = execution.state(execution.steps.size());
    std::vector<uint32_t> leaves = {static_cast<uint32_t>(state[machine.control].small())};
    if (machine.chart) leaves = model::activeLeaves(machine, state);
    std::vector<Term> conditions;
    std::vector<std::string_view> names;
    for (const uint32_t leaf : leaves) {
      conditions.push_back(model::isIn(model, index, leaf));
      names.push_back(machine.states[leaf].name);
    }
    place = machine.states[leaves.front()].place;
    text = fmt::format("'{}'", fmt::join(names, "' and '"));
    condition = model.terms->all(conditions);
  }

  Place place;
  std::string text;
  Term condition;
};

Term mayStop(const model::Model& model, uint32_t machine) {
  return model::isTerminal(model, machine) || model::isAccepting(model, machine);
}

Term canMove(Linter& linter, uint32_t machine) {
  return linter.enabledness.resolve(enabled(linter.model.terms->leaf(Role::Moves, machine)));
}

/// `elsewhere` leaves out the states of a lone machine that have been reported.
void probeDeadlock(Linter& linter, Term elsewhere, size_t reported) {
  const model::Model& model = linter.model;
  const auto goal = [&, elsewhere] {
    return linter.reaching(linter.enabledness.ended() && !model::stoppingAllowed(model) && elsewhere);
  };
  const auto word = [&, elsewhere, reported](const Execution& witness) -> Probe::Wording {
    uint32_t machine = 0;
    while (evaluate(mayStop(model, machine), witness.state(witness.steps.size())).isTrue()) ++machine;
    const Whereabouts at(model, machine, witness);
    if (model.machines.size() == 1 && reported + 1 < kMostStatesForRule)
      probeDeadlock(linter, elsewhere && !at.condition, reported + 1);
    return {at.place, fmt::format("deadlock: no step is possible with {} in {}", model.machines[machine].name, at.text),
            "if it may stop there, make the state 'terminal' or 'accepting'"};
  };
  linter.add({"deadlock", model.machines.front().place, {}, "whether it can deadlock", goal, word});
}

void probeStuck(Linter& linter, uint32_t index) {
  const model::Model& model = linter.model;
  const model::Machine& machine = model.machines[index];
  const auto goal = [&, index] {
    return Goal{StrandedGoal{!mayStop(model, index) && !linter.enabledness.ended(), canMove(linter, index)}};
  };
  const auto word = [&, index](const Execution& witness) -> Probe::Wording {
    const Whereabouts at(model, index, witness);
    return {at.place, fmt::format("{} can be stuck in {} for ever while others move", machine.name, at.text)};
  };
  linter.add({"stuck-machine", machine.place, {}, fmt::format("whether {} can get stuck", machine.name), goal, word});
}

void probeCannotFinish(Linter& linter, uint32_t index, Term elsewhere, size_t reported) {
  const model::Model& model = linter.model;
  const model::Machine& machine = model.machines[index];
  const auto goal = [&, index, elsewhere] {
    return Goal{StrandedGoal{canMove(linter, index) && elsewhere, mayStop(model, index)}};
  };
  const auto word = [&, index, elsewhere, reported](const Execution& witness) -> Probe::Wording {
    const Whereabouts at(model, index, witness);
    if (reported + 1 < kMostStatesForRule) probeCannotFinish(linter, index, elsewhere && !at.condition, reported + 1);
    return {at.place, fmt::format("{} can be in {} with no way left to a terminal state", machine.name, at.text)};
  };
  linter.add(
      {"cannot-finish", machine.place, {}, fmt::format("whether {} can always finish", machine.name), goal, word});
}

/// A counterexample to "again and again there is an event, unless the trace ends", so the spec's fairness counts.
void probeSilentLoop(Linter& linter) {
  using Kind = Formula::Kind;
  const model::Model& model = linter.model;
  const auto goal = [&] {
    std::vector<Term> events;
    for (const Action& action : linter.spec.system.actions) {
      if (action.event != kNone) events.push_back(model.terms->leaf(Role::Event, action.event));
    }
    const Formula progress{
        .kind = Kind::Or,
        .operands = {{Kind::StepAtom, model.terms->any(events)}, {.atom = linter.enabledness.ended()}}};
    const Formula claim{.kind = Kind::Always, .operands = {{.kind = Kind::Eventually, .operands = {progress}}}};
    return counterexampleGoal(linter.spec.system, linter.enabledness, claim, std::nullopt);
  };
  const auto word = [&](const Execution& witness) -> Probe::Wording {
    return {model.transitions[witness.steps[witness.loop.value()].transitions.front()].place,
            "silent transitions can loop for ever, with no event in between"};
  };
  linter.add({"silent-loop", model.machines.front().place, {}, "whether silent transitions can loop", goal, word});
}

}  // namespace

void findStandstills(Linter& linter) {
  const model::Model& model = linter.model;
  const Term anywhere = model.terms->boolean(true);
  probeDeadlock(linter, anywhere, 0);
  const auto& actions = linter.spec.system.actions;
  if (std::any_of(actions.begin(), actions.end(),
                  [](const Action& each) { return each.event == kNone && !each.internal; }))
    probeSilentLoop(linter);
  for (uint32_t machine = 0; machine < model.machines.size(); ++machine) {
    if (linter.onlyListens(machine) || mayStop(model, machine).isTrue()) continue;
    if (model.machines.size() > 1) probeStuck(linter, machine);
    if (!model::isTerminal(model, machine).isFalse()) probeCannotFinish(linter, machine, anywhere, 0);
  }
}

}  // namespace fsmcheck
