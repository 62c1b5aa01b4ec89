#include "system/dense_time.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "system/enabledness.hpp"
#include "system/waits.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

/// A firing of an action with some of its parts' moves picked.
struct Picked {
  Term guard;
  Term faults;
  bool moves = false;
  std::vector<Term> inputs;
  TermMap<Term> written;  // By variable: whether it is assigned,
  TermMap<Term> after;    // and its value then.
  TermMap<Term> signals;

  void add(const System& system, const Part& part, const Move& move) {
    Terms& store = *system.terms;
    const Effect& effect = system.effects[move.effect];
    moves = true;
    guard = guard && move.guard;
    if (move.source != kNone) guard = guard && equal(system.variables[part.control].term, move.source);
    if (move.target != kNone) after[system.variables[part.control].term] = store.integer(move.target);
    if (part.machine != kNone) signals[store.leaf(Role::Moves, part.machine)] = store.boolean(true);
    for (const Mark& mark : effect.transitions) signals[store.leaf(Role::Takes, mark.index)] = mark.when;
    inputs.insert(inputs.end(), effect.choices.begin(), effect.choices.end());
    for (const Hazard& hazard : effect.hazards) faults = faults || hazard.when;
    for (const auto& [index, value, when] : effect.assignments) {
      const Term variable = system.variables[index].term;
      Term& isWritten = written.try_emplace(variable, store.boolean(false)).first->second;
      faults = faults || (isWritten && when);
      isWritten = isWritten || when;
      Term& result = after.try_emplace(variable, variable).first->second;
      result = ite(when, value, result);
    }
  }
};

void forEachPick(const System& system, std::span<const Part> parts, const Picked& picked,
                 absl::FunctionRef<void(const Picked&)> take) {
  Budget::tick();
  if (picked.guard.isFalse() || (parts.empty() && !picked.moves)) return;
  if (parts.empty()) return take(picked);
  for (const Move& move : parts[0].moves) {
    Picked next = picked;
    next.add(system, parts[0], move);
    forEachPick(system, parts.subspan(1), next, take);
  }
  if (!parts[0].listens) return;
  Picked idle = picked;
  idle.guard = idle.guard && !hasMove(system, parts[0]);
  forEachPick(system, parts.subspan(1), idle, take);
}

/// Not so a timeout's: it holds whenever its clock matters, and the clock is only given values that keep it.
bool stepMayBreak(const System& system, const ClockInvariant& invariant) {
  const auto isKeptAt = [&](Term value) {
    return substitute(invariant.limit.toTerm(), {{invariant.limit.clock, value}}).isTrue();
  };
  const uint32_t variable = invariant.limit.clock.index();
  const auto clock = std::ranges::find(system.timing->clocks, variable, &Clock::variable);
  const auto keeps = [&](const Assignment& each) { return each.variable != variable || isKeptAt(each.value); };
  return clock->matters != invariant.when || !invariant.limit.bound.isConstant() ||
         !std::ranges::all_of(system.effects,
                              [&](const Effect& each) { return std::ranges::all_of(each.assignments, keeps); });
}

}  // namespace

DenseTime::DenseTime(const System& timed) : timed_(timed), system_(timed) {
  system_.timing = nullptr;
  system_.symmetries.clear();
  const Term yes = system_.terms->boolean(true);
  const Term waits = addVariable("waits", Sort::Bool, {1});
  broken_ = addVariable("broken", Sort::Bool, {0});
  started_ = addVariable("started", Sort::Real, {});

  system_.effects.push_back({.assignments = {{waits.index(), yes, yes}}});
  for (Action& action : system_.actions) {
    if (!action.internal) addToEveryFiring(action, !broken_, system_.effects.size() - 1, system_);
  }
  const Term wanted = system_.terms->leaf(Role::Input, system_.inputCount++, Sort::Real, {0, {}});
  Effect wait{{wanted}, {{waits.index(), !yes, yes}, {broken_.index(), !timed.timing->invariant(), yes}}};
  for (const Clock& clock : timed.timing->clocks)
    wait.assignments.push_back({clock.variable, timed.variables[clock.variable].term + wanted, allowsWaitOf(wanted)});
  const Move waiting{.guard = waits && !timed.unsettled, .effect = static_cast<uint32_t>(system_.effects.size())};
  system_.effects.push_back(std::move(wait));
  system_.actions.push_back({.parts = {{.moves = {waiting}}}, .internal = true});
  system_.unsettled = timed.unsettled || waits;
  if (system_.settlesWithin != kNone) ++system_.settlesWithin;
}

Term DenseTime::addVariable(const char* name, Sort sort, std::vector<Number> initial) {
  const Term leaf = system_.terms->leaf(Role::State, system_.variables.size(), sort);
  if (!system_.someStart.empty()) system_.someStart.push_back(initial.empty() ? 0 : initial[0]);
  system_.variables.push_back({name, leaf, std::move(initial)});
  return leaf;
}

Term DenseTime::later(Term term, Term delay) const {
  TermMap<Term> grown;
  for (const Clock& clock : timed_.timing->clocks) {
    const Term leaf = timed_.variables[clock.variable].term;
    grown[leaf] = leaf + delay;
  }
  return substitute(term, grown);
}

Term DenseTime::allowsWaitOf(Term delay) const {
  return !timed_.timing->urgent && later(timed_.timing->invariant(), delay);
}

Term DenseTime::someStep(Term condition) const {
  Terms& store = *system_.terms;
  Timing breakable = *timed_.timing;
  std::erase_if(breakable.invariants, [&](const ClockInvariant& each) { return !stepMayBreak(timed_, each); });
  const Term invariant = breakable.invariant();
  if (!timed_.unsettled.isFalse() && !invariant.isTrue())
    throw Undecided("the solvers cannot tell where a trace ends if a step may settle into a state with an invariant");
  const Term delay = store.leaf(Role::Input, system_.inputCount, Sort::Real, {0, {}});
  std::vector<Term> ways;
  for (const Action& action : timed_.actions) {
    if (action.internal) continue;
    Picked none{.guard = store.boolean(true), .faults = store.boolean(false), .inputs = action.arguments};
    for (const Role role : {Role::Event, Role::Moves, Role::Takes}) {
      for (const Term signal : leaves(condition, role))
        none.signals[signal] = store.boolean(role == Role::Event && signal.index() == action.event);
    }
    forEachPick(timed_, action.parts, none, [&](const Picked& picked) {
      const Term lands = picked.faults || substitute(invariant, picked.after);
      const Term now = exists(picked.inputs, picked.guard && substitute(condition, picked.signals) && lands);
      ways.push_back(now.mentionsClock() ? now || exists({&delay, 1}, allowsWaitOf(delay) && later(now, delay)) : now);
    });
  }
  return store.any(ways);
}

bool DenseTime::canState(const Goal& goal) {
  if (const auto* trace = std::get_if<TraceGoal>(&goal.what)) {
    Goal rest = goal;
    std::get<TraceGoal>(rest.what).finish = trace->finish.store().boolean(true);
    const std::vector<Term> terms = termsOf(rest);
    return !trace->lassos && std::none_of(terms.begin(), terms.end(), changesInWait);
  }
  return std::holds_alternative<ReachGoal>(goal.what) && !followsWaits(goal);
}

Goal DenseTime::translate(Goal goal) {
  Terms& store = *system_.terms;
  const Term now = timed_.variables[timed_.timing->now()].term;
  Term isSound = !broken_;
  Term stopwatch = now;
  if (const std::optional<Stopwatch> watch = std::exchange(goal.stopwatch, std::nullopt)) {
    // A system cannot read the goal's latches, so the time of the last restart is guessed, and the latches check it.
    const Term isFresh = store.leaf(Role::Latch, goal.latches.size());
    const Term isRight = store.leaf(Role::Latch, goal.latches.size() + 1);
    goal.latches.push_back({true, isFresh && !watch->restart});
    goal.latches.push_back({true, ite(watch->restart, equal(now, started_), isRight)});
    stopwatch = ite(isFresh, now, now - started_);
    isSound = isSound && isRight;
  }
  const auto stated = [&](Term term) {
    const auto replace = [&](Term part) { return part.op() == Op::Enabled ? someStep(part[0]) : Term(); };
    return substitute(rewrite(term, store, replace, resolved_), {{Stopwatch::leaf(store), stopwatch}}) && isSound;
  };
  if (auto* reach = std::get_if<ReachGoal>(&goal.what)) {
    *reach = {stated(reach->state), stated(reach->step) && !afterStep(broken_)};
  } else {
    Term& finish = std::get<TraceGoal>(goal.what).finish;
    finish = stated(finish);
  }
  return goal;
}

Path DenseTime::original(const Execution& execution) const {
  Path path{.start = execution.unsettledStart};
  path.start.resize(timed_.variables.size());
  const auto add = [&](std::span<const Firing> firings) {
    for (const Firing& firing : firings) {
      if (firing.action < timed_.actions.size())
        path.firings.emplace_back(firing).moves.resize(timed_.actions[firing.action].parts.size());
    }
  };
  add(execution.settling);
  Number arrival = 0;
  for (size_t position = 0;; ++position) {
    if (position == execution.steps.size() && execution.faults()) return path;
    const Number& now = execution.state(position)[timed_.timing->now()];
    const Number wait = now - std::exchange(arrival, now);
    if (position == execution.steps.size()) {
      path.lastWait = wait;
      return path;
    }
    const size_t visible = path.firings.size();
    add(execution.steps[position].firings);
    path.firings[visible].wait = wait;
  }
}

}  // namespace fsmcheck
