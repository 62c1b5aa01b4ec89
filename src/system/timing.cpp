#include "system/timing.hpp"

#include <algorithm>

#include "system/firing.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

std::vector<Term> clockAtomsOf(const System& system) {
  std::vector<Term> terms = {system.timing->invariant()};
  for (const Action& action : system.actions) {
    for (const Part& part : action.parts) {
      for (const Move& move : part.moves) terms.push_back(move.guard);
    }
  }
  for (const Effect& effect : system.effects) {
    for (const Term term : termsOf(effect)) terms.push_back(term);
  }
  for (Term& term : terms) term = isolateClocks(term);
  return clockAtoms(terms);
}

/// A bound may be read with any arguments, or after the step has assigned its variables.
std::vector<Number> valuesOfBound(Term bound, const State& state) {
  constexpr int64_t kMostListed = 256;
  const auto& [low, high] = bound.range();
  const auto valueOf = [&](Term leaf) { return leaf.is(Role::State) ? state[leaf.index()] : defaultValue(leaf); };
  std::vector<Number> values = {evaluate(bound, valueOf)};
  if (!low || !high) return values;
  values.push_back(*high);
  for (Number value = *low; value < *high && value < *low + kMostListed; value = value + 1) values.push_back(value);
  return values;
}

}  // namespace

Term Timing::invariant() const {
  std::vector<Term> all;
  all.reserve(invariants.size());
  for (const ClockInvariant& each : invariants) all.push_back(implies(each.when, each.limit.toTerm()));
  return urgent.store().all(all);
}

State advanced(const System& system, State state, const Number& wait) {
  if (wait == 0) return state;
  for (const Clock& clock : system.timing->clocks) state[clock.variable] = state[clock.variable] + wait;
  return state;
}

bool allowsWait(const System& system, const State& state, const Number& wait) {
  if (wait == 0) return true;
  return system.timing && wait > 0 && !evaluate(system.timing->urgent, state).isTrue() &&
         keepsInvariants(system, advanced(system, state, wait));
}

bool keepsInvariants(const System& system, const State& state) {
  const auto isKept = [&](const ClockInvariant& each) {
    if (!evaluate(each.when, state).isTrue()) return true;
    const Number& value = state[each.limit.clock.index()];
    const Number bound = evaluate(each.limit.bound, state);
    return each.limit.strict ? value < bound : value <= bound;
  };
  return !system.timing || std::all_of(system.timing->invariants.begin(), system.timing->invariants.end(), isKept);
}

bool agreeApartFromClocks(const System& system, const State& a, const State& b) {
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i] && !(system.timing && system.variables[i].term.isClock())) return false;
  }
  return true;
}

std::vector<Number> tellingWaits(const System& system, const State& state) {
  std::vector<Number> waits = {0};
  if (!system.timing) return waits;
  for (const Term atom : clockAtomsOf(system)) {
    const ClockLimit limit = limitOf(atom).value();
    for (const Number& bound : valuesOfBound(limit.bound, state)) {
      if (bound > state[limit.clock.index()]) waits.push_back(bound - state[limit.clock.index()]);
    }
  }
  std::sort(waits.begin(), waits.end());
  waits.erase(std::unique(waits.begin(), waits.end()), waits.end());
  std::vector<Number> allowed;
  for (size_t i = 0; i < waits.size(); ++i) {
    const Number next = i + 1 < waits.size() ? (waits[i] + waits[i + 1]) / 2 : waits[i] + 1;
    for (const Number& wait : {waits[i], std::min(next, waits[i] + 1)}) {
      if (!allowsWait(system, state, wait)) return allowed;
      allowed.push_back(wait);
    }
  }
  return allowed;
}

std::vector<Step> timedStepsFrom(const System& system, const State& state) {
  std::vector<Step> steps;
  for (const Number& wait : tellingWaits(system, state)) {
    for (Step& step : stepsFrom(system, advanced(system, state, wait), Wide::Sample)) {
      step.firings.front().wait = wait;
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

Term withEnabledAt(const System& system, Term term, const State& state) {
  if (!term.mentionsEnabled()) return term;
  const std::vector<Step> steps = timedStepsFrom(system, state);
  const auto replace = [&](Term inner) {
    if (inner.op() != Op::Enabled) return inner.mentionsEnabled() ? Term() : inner;
    const auto satisfies = [&](const Step& step) {
      return evaluate(inner[0], advanced(system, state, step.wait()), &step).isTrue();
    };
    return term.store().boolean(std::any_of(steps.begin(), steps.end(), satisfies));
  };
  TermMap<Term> done;
  return rewrite(term, term.store(), replace, done);
}

}  // namespace fsmcheck
