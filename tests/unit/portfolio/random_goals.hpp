// Small random systems that use every feature of a step, and random goals over them.
#pragma once

#include <algorithm>
#include <random>

#include "system/monitor.hpp"

namespace fsmcheck {

class RandomGoals {
 public:
  explicit RandomGoals(unsigned seed) : random_(seed) {
    system.terms = std::make_shared<Terms>();
    system.unsettled = store().boolean(false);
    system.effects.emplace_back();
    for (int i = 0; i < 2; ++i) addVariable(Sort::Int, {0, 1 + pick(3)});
    flag_ = addVariable(Sort::Bool, {0, 1});
    name_ = addVariable(Sort::Int, {0, 2});
    count_ = seed % 5 == 0 ? addVariable(seed % 2 == 0 ? Sort::Real : Sort::Int, {}) : addVariable(Sort::Int, {-1, 3});
    if (seed % 3 == 0) addSettling();
    for (uint32_t event = 0; event < 3; ++event) addAction(event);
    if (pick(2) == 0) system.fairness.push_back({store().leaf(Role::Event, pick(3)), pick(2) == 0});
    if (pick(3) == 0) system.fairness.push_back({store().leaf(Role::Moves, pick(2)), pick(2) == 0});
  }

  Goal goal(uint64_t steps) {
    Enabledness enabledness(system);
    const int kind = pick(5);
    const Formula claim = kind < 2 ? never(join(Formula::Kind::And, {formula(0), formula(0)})) : formula(2);
    Goal made = kind == 2 ? instanceGoal(system, enabledness, claim, steps)
                          : counterexampleGoal(system, enabledness, claim, steps);
    made.faults = pick(3) == 0;
    return made;
  }

  Term condition() {
    switch (pick(8)) {
      case 0: return flag_;
      case 1: return equal(name_, number(3));
      case 2: return lessEqual(count_, number(3));
      case 3: return less(name_, count_);
      case 4: return !condition();
      case 5: return condition() || condition();
      default: return equal(system.variables[pick(2)].term, number(3));
    }
  }

  System system;

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  Terms& store() const { return *system.terms; }
  Term number(int count) { return store().integer(pick(count)); }
  int states(uint32_t machine) const { return system.variables[machine].term.range().high->small() + 1; }

  Term addVariable(Sort sort, const Interval& range) {
    const auto index = static_cast<uint32_t>(system.variables.size());
    std::vector<Number> initial = {0};
    if (pick(6) == 0) initial.emplace_back(1);
    if (range.isBounded() && pick(12) == 0) initial.clear();
    system.variables.push_back({"v" + std::to_string(index), store().leaf(Role::State, index, sort, range), initial});
    return system.variables.back().term;
  }

  Term valueFor(Term variable, Term argument) {
    if (variable == flag_) return pick(3) == 0 ? condition() : store().boolean(pick(2) == 0);
    switch (pick(6)) {
      case 0: return argument;
      case 1: return ite(condition(), number(3), name_);
      case 2: return select(name_, std::array{number(3), argument, number(3)});
      case 3: return variable == name_ ? modulo(name_ + number(3), store().integer(3)) : count_ - store().integer(1);
      default: return variable == name_ ? number(3) : count_ + store().integer(1);
    }
  }

  uint32_t addEffect(Term argument) {
    Effect effect;
    if (pick(6) == 0)
      argument = effect.choices.emplace_back(store().leaf(Role::Input, system.inputCount++, Sort::Int, {0, 1}));
    for (const Term variable : {flag_, name_, count_}) {
      if (pick(4) != 0) continue;
      const Assignment assignment = {variable.index(), valueFor(variable, argument),
                                     pick(4) == 0 ? condition() : store().boolean(true)};
      const Term overflows = assignment.when && !within(assignment.value, variable.range());
      if (!overflows.isFalse()) effect.hazards.push_back({overflows});
      effect.assignments.push_back(assignment);
    }
    if (!busy_.isNull() && pick(3) == 0)
      effect.assignments.push_back({busy_.index(), store().boolean(true), condition()});
    if (pick(4) == 0) effect.outputs.push_back({0, condition()});
    system.effects.push_back(std::move(effect));
    return system.effects.size() - 1;
  }

  void addAction(uint32_t event) {
    Action action = {event};
    Term argument = number(3);
    if (pick(4) == 0)
      argument = action.arguments.emplace_back(store().leaf(Role::Input, system.inputCount++, Sort::Int, {1, 2}));
    const int absent = pick(3);
    for (uint32_t machine = 0; machine < 2; ++machine) {
      if (static_cast<int>(machine) == absent) continue;
      Part part = {machine, machine, pick(4) == 0};
      for (int i = 0, moves = 1 + pick(3); i < moves; ++i) {
        const auto state = [&] { return pick(6) == 0 ? kNone : pick(states(machine)); };
        const Term guard = pick(2) == 0 ? store().boolean(true) : pick(4) == 0 ? less(name_, argument) : condition();
        part.moves.push_back({state(), state(), guard, addEffect(argument), static_cast<uint32_t>(pick(4))});
      }
      std::stable_sort(part.moves.begin(), part.moves.end(),
                       [](const Move& a, const Move& b) { return a.source < b.source; });
      action.parts.push_back(std::move(part));
    }
    system.actions.push_back(std::move(action));
  }

  /// While `busy` holds, a hidden counter steps round a ring until a condition ends that, which it may never do.
  void addSettling() {
    system.unsettled = busy_ = addVariable(Sort::Bool, {0, 1});
    const Term ring = addVariable(Sort::Int, {0, 6});
    system.variables[busy_.index()].initial = system.variables[ring.index()].initial = {0};
    system.settlesWithin = kNone;
    const Term always = store().boolean(true);
    const Term done = equal(ring, number(7)) && (pick(2) == 0 ? always : condition());
    Effect effect;
    effect.assignments = {{busy_.index(), !done, always},
                          {ring.index(), modulo(ring + store().integer(1), store().integer(7)), always},
                          {flag_.index(), !flag_, equal(ring, number(7)) && done}};
    effect.outputs.push_back({0, equal(ring, number(7))});
    system.effects.push_back(std::move(effect));
    const Move move = {kNone, kNone, always, static_cast<uint32_t>(system.effects.size() - 1)};
    system.actions.push_back({kNone, {}, {Part{0, kNone, false, {move}}}, true});
  }

  static Formula join(Formula::Kind kind, std::vector<Formula> operands) {
    return {.kind = kind, .operands = std::move(operands)};
  }

  Formula formula(int depth) {
    using Kind = Formula::Kind;
    switch (pick(depth == 0 ? 6 : 16)) {
      case 0: {
        const Term after = store().leaf(Role::After, count_.index(), count_.sort(), count_.range());
        const std::array atoms = {store().leaf(Role::Event, pick(3)), store().leaf(Role::Output, 0),
                                  store().leaf(Role::Moves, pick(2)), store().leaf(Role::Takes, pick(4)),
                                  less(count_, after)};
        return {.kind = Kind::StepAtom, .atom = atoms[pick(5)]};
      }
      case 1: return join(pick(2) == 0 ? Kind::Once : Kind::Previously, {Formula{.atom = condition()}});
      case 6: return join(Kind::Not, {formula(depth - 1)});
      case 7: return join(Kind::Next, {formula(depth - 1)});
      case 8: return join(Kind::Until, {formula(depth - 1), formula(depth - 1)});
      case 9: return join(Kind::Or, {formula(depth - 1), formula(depth - 1)});
      case 10:
      case 11:
      case 12: return join(Kind::Always, {formula(depth - 1)});
      case 13:
      case 14:
      case 15: return join(Kind::Eventually, {formula(depth - 1)});
      default: return {.atom = condition()};
    }
  }

  std::mt19937 random_;
  Term flag_;
  Term name_;
  Term count_;
  Term busy_;
};

}  // namespace fsmcheck
