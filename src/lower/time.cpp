#include "lower/time.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "base/budget.hpp"
#include "base/diagnostics.hpp"
#include "lower/chart/domain.hpp"
#include "lower/chart/hidden.hpp"
#include "model/atoms.hpp"
#include "system/enabledness.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// Whether the move may turn the invariant false, whatever other parts do beside it.
bool mayBreak(const System& system, const Part& part, const Move& move, Term invariant) {
  Terms& store = *system.terms;
  std::vector<Assignment> writes = system.effects[move.effect].assignments;
  if (move.target != kNone) writes.push_back({part.control, store.integer(move.target), store.boolean(true)});
  const std::vector<Term> read = leaves(invariant, Role::State);
  TermMap<Term> fixed;
  bool mayTighten = false;
  for (const auto& [index, value, when] : writes) {
    const Term variable = system.variables[index].term;
    if (when.isTrue() && value.isConstant()) fixed[variable] = value;
    const bool isReset = variable.isClock() && value.isConstant() && value.value() == 0;
    mayTighten |= !isReset && std::ranges::count(read, variable) > 0;
  }
  return mayTighten && !substitute(invariant, fixed).isTrue();
}

/// Whether an invariant may forbid the state that the event's step settles in.
bool mayBeForbidden(const model::Model& model, const System& system, uint32_t event) {
  for (const model::Invariant& each : model.time.invariants) {
    const Term invariant = implies(each.when, each.limit);
    for (const Action& action : system.actions) {
      if (action.event != event && !action.internal) continue;
      for (const Part& part : action.parts) {
        Budget::tick(std::ssize(part.moves));
        const auto breaks = [&](const Move& move) { return mayBreak(system, part, move, invariant); };
        if (std::ranges::any_of(part.moves, breaks)) return true;
      }
    }
  }
  return false;
}

/// Whether the timeout, whenever it strikes while `state` is active, exits that.
bool surelyLeaves(const model::Model& model, const model::Timeout& timeout, uint32_t state) {
  const model::Chart& chart = *model.machines[timeout.machine].chart;
  // A runtime's timer strikes only once, so there it must end its own state to be sure to be running.
  if (chart.rules != model::Chart::Rules::Tiers) state = timeout.state;
  const bool elseTakesIt = std::count(chart.alphabet.begin(), chart.alphabet.end(), timeout.event) > 0;
  bool isAlwaysTaken = false;
  for (uint32_t row = chart.firstTransition; row < chart.firstTransition + chart.routes.size(); ++row) {
    const model::Transition& transition = model.transitions[row];
    const uint32_t source = chart::sourceOf(model, chart, row);
    const bool isElse = transition.event == model::Transition::kElse && elseTakesIt;
    if (transition.event != timeout.event && (!isElse || !chart.contains(timeout.state, source))) continue;
    const uint32_t domain = chart::domainOf(model, chart, row);
    if (source != timeout.state || domain == kNone || domain == state) return false;
    if (domain == source && chart.nodes[source].kind != model::Chart::Kind::Compound) return false;
    const auto isHistory = [&](uint32_t target) { return chart.nodes[target].isHistory(); };
    const std::vector<uint32_t>& targets = chart.route(row).targets;
    if (chart.rules != model::Chart::Rules::Tiers && std::any_of(targets.begin(), targets.end(), isHistory))
      return false;
    isAlwaysTaken |= model.behaviours[transition.behaviour].guard.term.isTrue();
  }
  return isAlwaysTaken;
}

class TimeLowering {
 public:
  TimeLowering(const model::Model& model, System& system)
      : model_(model), system_(system), terms_(*system.terms), yes_(terms_.boolean(true)) {}

  void run(bool tracksTime) {
    for (const Variable& variable : system_.variables) {
      if (variable.term.isClock()) timing_.clocks.push_back({variable.term.index(), yes_});
    }
    for (const model::Timeout& timeout : model_.time.timeouts) {
      if (preemptorOf(model_, system_, timeout)) {
        remove(timeout);
      } else if (tracksTime && (timeout.earliest > 0 || timeout.latest)) {
        addTimer(timeout);
      }
    }
    const Term committed = terms_.any(model_.time.committed);
    if (tracksTime) {
      addDelays();
      addInvariants(addClock("time", yes_));
      timing_.urgent = committed || urgency();
    }
    for (Action& action : system_.actions) {
      if (!action.internal && !committed.isFalse()) waitForCommitted(action, committed);
    }
    if (tracksTime) system_.timing = std::make_shared<const Timing>(std::move(timing_));
  }

 private:
  Term addClock(std::string name, Term matters) {
    const Term clock = clockLeaf(terms_, Role::State, system_.variables.size());
    system_.variables.push_back({std::move(name), clock, {0}});
    timing_.clocks.push_back({clock.index(), matters});
    return clock;
  }

  Action* actionOf(const model::Timeout& timeout) {
    const auto found = std::find_if(system_.actions.begin(), system_.actions.end(),
                                    [&](const Action& action) { return action.event == timeout.event; });
    return found == system_.actions.end() ? nullptr : &*found;
  }

  void remove(const model::Timeout& timeout) {
    Action* const action = actionOf(timeout);
    for (size_t i = 0; action && i < action->parts.size(); ++i) {
      if (action->parts[i].machine == timeout.machine) action->parts[i].moves.clear();
    }
  }

  /// Its clock is set to 0 as its state is entered, and as it strikes.
  void addTimer(const model::Timeout& timeout) {
    const model::Chart& chart = *model_.machines[timeout.machine].chart;
    Term running = !model::isTerminal(model_, timeout.machine);
    if (timeout.state != chart.root()) running = running && model::isIn(model_, timeout.machine, timeout.state);
    const Term clock = addClock(model_.events[timeout.event].name, running);
    const Term zero = terms_.integer(0);
    Action* const action = actionOf(timeout);
    if (!action) return;

    // The timeout's own moves keep their effects as they were, since two parts may not assign one variable.
    const size_t effects = system_.effects.size();
    for (Part& part : action->parts) {
      for (Move& move : part.moves) move.effect = chart::addEffect(system_, system_.effects[move.effect]);
    }
    for (Effect& effect : std::span(system_.effects).first(effects)) {
      Term enters = !yes_;
      for (const Mark& mark : effect.transitions) {
        if (timeout.state != chart.root() && mark.index == chart.firstEntry + timeout.state)
          enters = enters || mark.when;
      }
      if (!enters.isFalse()) effect.assignments.push_back({clock.index(), zero, enters});
    }
    const Term isDue = running && lessEqual(terms_.integer(timeout.earliest.value_or(0)), clock);
    const uint32_t restart = chart::addEffect(system_, {.assignments = {{clock.index(), zero, yes_}}});
    if (!timeout.latest) return addToEveryFiring(*action, isDue, restart, system_);

    // It must strike, so it does even where no guard lets a transition take it.
    for (Part& part : action->parts) part.listens = true;
    action->parts.push_back({timeout.machine, kNone, false, {{kNone, kNone, isDue, restart}}});
    timing_.invariants.push_back({running, {clock, terms_.integer(*timeout.latest)}});
  }

  /// The condition that the timer's oldest event is due.
  Term addTimer(const model::Delay& delay) {
    const Term isPending = !equal(delay.counter, 0);
    if (delay.time == 0) return isPending;
    const Term clock = addClock(system_.variables[delay.counter.index()].name + ".time", isPending);
    for (Effect& effect : system_.effects) {
      const auto counting = std::ranges::find(effect.assignments, delay.counter.index(), &Assignment::variable);
      if (counting == effect.assignments.end()) continue;
      const Term starts = counting->when && (equal(counting->value, 1) || (!isPending && !equal(counting->value, 0)));
      if (!starts.isFalse()) effect.assignments.push_back({clock.index(), terms_.integer(0), starts});
    }
    return isPending && lessEqual(terms_.integer(delay.time), clock);
  }

  void addDelays() {
    std::map<uint32_t, std::vector<Term>> areDue;  // By event.
    for (const model::Delay& delay : model_.time.delays) areDue[delay.event].push_back(addTimer(delay));
    for (Action& action : system_.actions) {
      if (!areDue.contains(action.event)) continue;
      // Each timer has a move of its own, so that no clock is read where it does not matter.
      addToEveryFiring(action, yes_, chart::addEffect(system_, {}), system_);
      std::vector<Move>& moves = action.parts.back().moves;
      const Move plain = std::exchange(moves, {}).front();
      for (const Term isDue : areDue[action.event]) moves.emplace_back(plain).guard = plain.guard && isDue;
    }
  }

  void addInvariants(Term now) {
    for (const model::Invariant& each : model_.time.invariants) {
      ClockInvariant& added = timing_.invariants.emplace_back(
          ClockInvariant{each.when, limitOf(each.limit).value_or(ClockLimit{now, terms_.integer(-1)})});
      const model::Machine& machine = model_.machines[each.machine];
      if (each.state == kNone || machine.chart) continue;
      added.control = machine.control;
      added.source = each.state;
    }
  }

  Term urgency() {
    Enabledness enabledness(system_);
    std::vector<Term> conditions;
    for (const auto& [condition, place] : model_.time.urgent) {
      try {
        conditions.push_back(enabledness.resolve(condition));
      } catch (const Undecided& why) {
        fail(place, fmt::format("this cannot be urgent: {}", why.what()));
      }
      if (conditions.back().mentionsClock())
        fail(place, "the guards of an urgent event cannot read a clock",
             "to force it at some time, write an 'invariant'");
    }
    return terms_.any(conditions);
  }

  /// Whether the machine that a move hands its message to is in a committed state.
  Term receiverIsCommitted(const Move& move) const {
    Term committed = !yes_;
    for (const Mark& mark : system_.effects[move.effect].transitions) {
      const uint32_t machine = mark.index - model::kFirstRendezvousSignal;
      if (machine < model_.machines.size()) committed = committed || model_.time.committed[machine];
    }
    return committed;
  }

  /// Lets the action fire only if no machine is committed, or one that is takes part.
  void waitForCommitted(Action& action, Term someIsCommitted) {
    Term allowed = !someIsCommitted;
    Part* sender = nullptr;
    for (Part& part : action.parts) {
      const Term own = part.machine == kNone ? !yes_ : model_.time.committed[part.machine];
      if (!own.isFalse()) allowed = allowed || (part.listens ? own && hasMove(system_, part) : own);
      const auto reaches = [&](const Move& move) { return !receiverIsCommitted(move).isFalse(); };
      if (std::none_of(part.moves.begin(), part.moves.end(), reaches)) continue;
      if (sender || (part.listens && action.parts.size() > 1)) {
        fail(model_.events[action.event].place,
             "on this event a listener, or more than one machine, may send on a sync channel to a machine with "
             "committed states",
             "send on an event of the sender's own");
      }
      sender = &part;
    }
    const auto required =
        std::find_if(action.parts.begin(), action.parts.end(), [](const Part& p) { return !p.listens; });
    Part* const blocker = sender ? sender : required != action.parts.end() ? &*required : nullptr;
    for (Part& part : action.parts) {
      if (blocker && &part != blocker) continue;
      for (Move& move : part.moves) move.guard = move.guard && (allowed || receiverIsCommitted(move));
    }
  }

  const model::Model& model_;
  System& system_;
  Terms& terms_;
  const Term yes_;
  Timing timing_;
};

}  // namespace

bool needsTime(const model::Model& model) {
  const model::Time& time = model.time;
  const bool isHurried = !time.urgent.empty() || !time.committed.empty();
  const auto matters = [&](const model::Timeout& each) { return each.latest || (isHurried && each.earliest > 0); };
  return time.hasClocks || std::ranges::any_of(time.timeouts, matters) || (isHurried && !time.delays.empty());
}

const model::Timeout* preemptorOf(const model::Model& model, const System& system, const model::Timeout& timeout) {
  if (!timeout.earliest || timeout.latest) return nullptr;
  const model::Chart& chart = *model.machines[timeout.machine].chart;
  for (const model::Timeout& other : model.time.timeouts) {
    if (other.machine != timeout.machine || !other.earliest ||
        other.latest.value_or(*other.earliest) >= timeout.earliest)
      continue;
    if (chart.contains(other.state, timeout.state) && surelyLeaves(model, other, timeout.state) &&
        !mayBeForbidden(model, system, other.event))
      return &other;
  }
  return nullptr;
}

void addTime(const model::Model& model, bool tracksTime, System& system) {
  TimeLowering(model, system).run(tracksTime);
}

void requireStartWithinInvariants(const model::Model& model, const System& system) {
  for (const model::Invariant& each : model.time.invariants) {
    const std::optional<ClockLimit> limit = limitOf(each.limit);
    const bool holdsAtZero = limit && limit->bound.range().low >= Number(limit->strict ? 1 : 0);
    if (holdsAtZero && system.unsettled.isFalse()) continue;
    try {
      if (!initialStates(system).empty()) return;
    } catch (const Undecided&) {
      return;  // The engines will then find no start, and say so.
    }
    fail(each.place, "the invariants are false at every start, so the spec has no run");
  }
}

}  // namespace fsmcheck
