// Ways of getting nowhere. A machine that may not stop where it is either has no step, with the others (a deadlock) or
// without them (it is stuck), or goes on but cannot finish. Each such state falls under one rule.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fsmcheck/formats.hpp"
#include "model/atoms.hpp"
#include "model/chart.hpp"
#include "system/monitor.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"
#include "tools/lint/dialect.hpp"
#include "tools/lint/linter.hpp"
#include "tools/lint/shape.hpp"

namespace fsmcheck {
namespace {

/// Each takes a search of its own.
constexpr size_t kMostStatesForRule = 10;

/// Where one machine is at the end of a trace.
struct Whereabouts {
  Whereabouts(const model::Model& model, uint32_t index, const Execution& execution) {
    const model::Machine& machine = model.machines[index];
    const State& state = execution.state(execution.steps.size());
    leaves = {static_cast<uint32_t>(state[machine.control].small())};
    if (machine.chart) leaves = model::activeLeaves(machine, state);
    std::vector<Term> conditions;
    std::vector<std::string_view> names;
    for (const uint32_t leaf : leaves) {
      conditions.push_back(model::isIn(model, index, leaf));
      names.push_back(machine.states[leaf].name);
    }
    const auto unfinished = std::ranges::find_if(leaves, [&](uint32_t leaf) { return !isFinal(machine, leaf); });
    first = unfinished == leaves.end() ? leaves.front() : *unfinished;
    place = machine.states[first].place;
    text = fmt::format("'{}'", fmt::join(names, "' and '"));
    // In code, one state is one finding, whatever the other regions are doing.
    condition = dialectOf(machine) == Dialect::Spec ? model.terms->all(conditions) : model::isIn(model, index, first);
  }

  std::vector<uint32_t> leaves;
  uint32_t first = 0;  // The one to blame.
  Place place;
  std::string text;
  Term condition;
};

Term mayStop(const model::Model& model, uint32_t machine) {
  return model::isTerminal(model, machine) || model::isAccepting(model, machine);
}

Term canMove(Linter& linter, uint32_t machine) {
  return linter.enabledness.resolve(enabled(model::moves(linter.model, machine)));
}

Probe::Wording deadlockWording(const model::Machine& machine, const Whereabouts& at) {
  const Dialect dialect = dialectOf(machine);
  if (machine.isStateless) {
    return {at.place, fmt::format("deadlock: no step is possible, and {} has no state to stop in", machine.name),
            "if it may stop, give it one: 'states up; initial up; accepting up'"};
  }
  if (dialect == Dialect::Spec) {
    return {at.place, fmt::format("deadlock: no step is possible with {} in {}", machine.name, at.text),
            "if it may stop there, make the state 'terminal' or 'accepting'"};
  }
  const bool isXstate = dialect == Dialect::Xstate;
  const uint32_t parent = machine.chart->nodes[at.first].parent;
  std::string hint = fmt::format("give it a way out or, if the machine is meant to end there, {}",
                                 parent != machine.chart->root() && !isFinishing(machine, parent)
                                     ? "lead it to a final state at the top level"
                                 : isXstate ? "type: 'final'"
                                            : "make it a <final>");
  if (isFinal(machine, at.first)) {
    hint = fmt::format("a final state ends only its parent: give '{}' {}", machine.states[parent].name,
                       isXstate ? "an onDone" : "a transition on its done.state event");
  }
  return {at.place,
          fmt::format("the machine can be stuck in {}: it has not finished, and takes no event there", at.text),
          std::move(hint), machine.states[at.first].name};
}

/// `elsewhere` leaves out the states of a lone machine that have been reported.
void probeDeadlock(Linter& linter, Term elsewhere, size_t reported) {
  const model::Model& model = linter.model;
  const auto goal = [&, elsewhere] {
    const Term isStuck = linter.enabledness.ended() && !model::stoppingAllowed(model) && !timeIsBounded(linter);
    return linter.unexplained(linter.reaching(isStuck && elsewhere));
  };
  const auto word = [&, elsewhere, reported](const Execution& witness) {
    uint32_t machine = 0;
    while (evaluate(mayStop(model, machine), witness.state(witness.steps.size())).isTrue()) ++machine;
    const Whereabouts at(model, machine, witness);
    if (model.machines.size() == 1 && reported + 1 < kMostStatesForRule)
      probeDeadlock(linter, elsewhere && !at.condition, reported + 1);
    return deadlockWording(model.machines[machine], at);
  };
  linter.add({"deadlock", model.machines.front().place, {}, "whether it can deadlock", goal, word});
}

/// The untranslated guards that may matter from there on, as a hint.
std::string choicesAfter(const model::Model& model, uint32_t machine, const Whereabouts& at) {
  constexpr size_t kMostNames = 3;
  const std::vector<bool> after = statesAfter(model, machine, at.leaves);
  absl::flat_hash_set<Term> read;
  for (const model::Transition& row : model.transitions) {
    if (row.machine != machine || row.added || (row.source < after.size() && !after[row.source])) continue;
    for (const Term leaf : leaves(model.behaviours[row.behaviour].guard.term, Role::State)) read.insert(leaf);
  }
  std::vector<std::string_view> names;
  for (const model::FreeChoice& choice : model.freeChoices) {
    if (read.contains(choice.term) && names.size() < kMostNames && std::ranges::count(names, choice.text) == 0)
      names.push_back(choice.text);
  }
  return names.empty() ? "'info' lists that code" : fmt::format("see '{}'", fmt::join(names, "' and '"));
}

/// A free choice adds ways out that the real code may lack, so with no stranded state the question is still open where
/// every way out needs one. A spec's author wrote `unknown` and is told so, as `check` tells of `possibly`.
void doubtWayOut(Linter& linter, const std::string& rule, uint32_t machine, const Goal& stranded,
                 const std::string& question) {
  const model::Model& model = linter.model;
  if (model.freeChoices.empty()) return;
  if (linter.spec.system.timing)
    return linter.leaveOpen(rule, model.machines[machine].place, question, "that may depend on a free choice");
  const chart::DoubtingSystem doubting(model, linter.spec.system, stranded);
  Goal goal = doubting.perhapsStranded();
  // Where a free choice may leave no step at all, that is the finding of a deadlock.
  auto& [premise, target, orTimePasses] = std::get<StrandedGoal>(goal.what);
  premise = premise && doubting.mustHold(std::get<StrandedGoal>(stranded.what).premise);
  target = target || (doubting.mayHold(linter.enabledness.ended()) && !doubting.mustHold(linter.enabledness.ended()));
  const Answer answer = linter.solve(doubting, goal);
  const bool isSpec = isNative(linter.spec.path);
  if (answer.verdict == Verdict::Unknown && isSpec)
    linter.leaveOpen(rule, model.machines[machine].place, question, answer.method);
  if (!answer.witness) return;
  const Whereabouts at(model, machine, *answer.witness);
  const std::string cause = fmt::format("from {} on, that depends on code that was not translated", at.text);
  if (isSpec)
    return linter.leaveOpen(rule, at.place, question, fmt::format("{}; {}", cause, choicesAfter(model, machine, at)));
  linter.report(rule,
                {at.place, fmt::format("the machine may never finish: {}", cause), choicesAfter(model, machine, at),
                 "untranslated code"},
                {}, {}, false);
}

void probeStuck(Linter& linter, uint32_t index) {
  const model::Model& model = linter.model;
  const model::Machine& machine = model.machines[index];
  const auto goal = [&, index] {
    return Goal{StrandedGoal{!mayStop(model, index) && !linter.enabledness.ended() && !linter.explained,
                             canMove(linter, index)}};
  };
  const auto word = [&, index](const Execution& witness) -> Probe::Wording {
    const Whereabouts at(model, index, witness);
    return {at.place, fmt::format("{} can be stuck{} for ever while others move", machine.name,
                                  machine.isStateless ? "" : " in " + at.text)};
  };
  Probe probe{"stuck-machine", machine.place, {}, fmt::format("whether {} can get stuck", machine.name), goal, word};
  probe.otherwise = [&, index, question = probe.question](const Goal& asked) {
    doubtWayOut(linter, "stuck-machine", index, asked, question);
  };
  linter.add(std::move(probe));
}

/// The states that arrows lead to from there, unless the machine may stop in one of them.
std::optional<std::vector<bool>> trapAround(const model::Model& model, uint32_t machine, const Whereabouts& at) {
  std::vector<bool> after = statesAfter(model, machine, at.leaves);
  for (uint32_t state = 0; state < after.size(); ++state) {
    if (after[state] && isEnding(model.machines[machine], state)) return std::nullopt;
  }
  return after;
}

/// Whether some state outside the trap is active.
Term outside(const model::Model& model, uint32_t machine, const std::vector<bool>& trap) {
  std::vector<Term> cases;
  for (uint32_t state = 0; state < trap.size(); ++state) {
    if (!trap[state]) cases.push_back(model::isIn(model, machine, state));
  }
  return model.terms->any(cases);
}

/// Whether arrows lead from an active state to one where the machine may stop, or to one that no arrow leaves.
Term hasArrowsToEnd(const model::Model& model, uint32_t index) {
  const model::Machine& machine = model.machines[index];
  std::vector<bool> isLeft(machine.states.size());
  for (const model::Transition& row : model.transitions) {
    if (row.machine != index || row.added) continue;
    if (row.source < isLeft.size()) {
      isLeft[row.source] = true;
    } else {
      isLeft.assign(isLeft.size(), true);
    }
  }
  std::vector<uint32_t> ends;
  for (uint32_t state = 0; state < machine.states.size(); ++state) {
    const bool isSink =
        machine.chart->nodes[state].children.empty() && !machine.chart->nodes[state].isHistory() &&
        std::ranges::none_of(lineage(machine, state), [&](uint32_t each) { return bool{isLeft[each]}; });
    if (isSink || isEnding(machine, state)) ends.push_back(state);
  }
  std::vector<Term> cases;
  for (uint32_t state = 0; state < machine.states.size(); ++state) {
    if (machine.chart->nodes[state].isHistory()) continue;
    const std::vector<bool> after = statesAfter(model, index, {&state, 1});
    if (std::ranges::any_of(ends, [&](uint32_t end) { return bool{after[end]}; }))
      cases.push_back(model::isIn(model, index, state));
  }
  return model.terms->any(cases);
}

/// In code, a trap is reported once, where it is entered, and the way to a deadlock is left to that rule. Where code
/// has too much data for a short search, a trap is only what the arrows show.
void probeCannotFinish(Linter& linter, uint32_t index, Term elsewhere, size_t reported, bool byArrows = false) {
  const model::Model& model = linter.model;
  const model::Machine& machine = model.machines[index];
  const bool isCode = dialectOf(machine) != Dialect::Spec;
  const auto goal = [&, index, elsewhere, isCode, byArrows] {
    if (byArrows)
      return linter.unexplained(linter.reaching(!hasArrowsToEnd(model, index) && canMove(linter, index) && elsewhere));
    Term end = mayStop(model, index);
    if (isCode && linter.wants("deadlock")) end = end || (linter.enabledness.ended() && !linter.explained);
    return linter.unexplained({StrandedGoal{canMove(linter, index) && elsewhere, end}});
  };
  const auto word = [&, index, elsewhere, reported, isCode, byArrows](const Execution& witness) -> Probe::Wording {
    const Whereabouts at(model, index, witness);
    const auto trap = isCode ? trapAround(model, index, at) : std::nullopt;
    if (reported + 1 < kMostStatesForRule && (trap || !isCode))
      probeCannotFinish(linter, index, elsewhere && (trap ? outside(model, index, *trap) : !at.condition), reported + 1,
                        byArrows);
    if (!isCode)
      return {at.place, fmt::format("{} can be in {} with no way left to a terminal state", machine.name, at.text)};
    return {at.place,
            fmt::format("once the machine is in {}{}, it can never reach a final state", at.text,
                        trap ? "" : " with this data"),
            {},
            machine.states[at.first].name};
  };
  Probe probe{
      "cannot-finish", machine.place, {}, fmt::format("whether {} can always finish", machine.name), goal, word};
  probe.isStrandedByShape = [&, index](const Execution& witness) {
    return trapAround(model, index, Whereabouts(model, index, witness)).has_value();
  };
  if (isCode && !byArrows)
    probe.instead = [&, index, elsewhere, reported] { probeCannotFinish(linter, index, elsewhere, reported, true); };
  if (reported == 0 && !byArrows) {
    probe.otherwise = [&, index, question = probe.question](const Goal& asked) {
      doubtWayOut(linter, "cannot-finish", index, asked, question);
    };
  }
  linter.add(std::move(probe));
}

/// In code, final states that are all unreachable have been reported as that.
bool hasEnding(const Linter& linter, uint32_t index) {
  const model::Machine& machine = linter.model.machines[index];
  if (model::isTerminal(linter.model, index).isFalse()) return false;
  for (uint32_t state = 0; state < machine.states.size(); ++state) {
    if (isEnding(machine, state) &&
        linter.survey.standing(linter.survey.targets().ofState(index, state)) != Survey::Standing::Dead)
      return true;
  }
  return dialectOf(machine) == Dialect::Spec;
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
    const auto loop = std::span(witness.steps).subspan(witness.loop.value());
    const auto first = std::ranges::find_if(loop, [](const Step& step) { return !step.transitions.empty(); });
    return {first == loop.end() ? Place() : model.transitions[first->transitions.front()].place,
            "silent transitions can loop for ever, with no event in between"};
  };
  linter.add({"silent-loop", model.machines.front().place, {}, "whether silent transitions can loop", goal, word});
}

}  // namespace

void findStandstills(Linter& linter) {
  const model::Model& model = linter.model;
  const Term anywhere = !linter.explained;
  // Code with no transition is a placeholder, or is there only to hold data or actors.
  const bool isInert = dialectOf(model.machines.front()) != Dialect::Spec &&
                       std::ranges::all_of(model.transitions, &model::Transition::added);
  if (!isInert) probeDeadlock(linter, anywhere, 0);
  const auto& actions = linter.spec.system.actions;
  if (std::any_of(actions.begin(), actions.end(),
                  [](const Action& each) { return each.event == kNone && !each.internal; }))
    probeSilentLoop(linter);
  for (uint32_t machine = 0; machine < model.machines.size(); ++machine) {
    if (linter.onlyListens(machine) || mayStop(model, machine).isTrue()) continue;
    if (model.machines.size() > 1) probeStuck(linter, machine);
    if (hasEnding(linter, machine)) probeCannotFinish(linter, machine, anywhere, 0);
  }
}

}  // namespace fsmcheck
