#include "prove/infer/walks.hpp"

#include <algorithm>
#include <random>

#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// An end of the leaf's range, or the middle.
Number someValue(Term leaf, std::minstd_rand& random) {
  const Number low = leaf.range().low.value_or(defaultValue(leaf) - 2);
  const Number value =
      low + (leaf.range().high.value_or(defaultValue(leaf) + 2) - low) * static_cast<int64_t>(random() % 3) / 2;
  return leaf.sort() == Sort::Real ? value : value.floor();
}

std::optional<State> someSuccessor(const System& system, const State& state, std::minstd_rand& random) {
  for (size_t tries = 0; tries < 4 * system.actions.size(); ++tries) {
    const uint32_t action = random() % system.actions.size();
    if (system.actions[action].internal) continue;
    std::vector<Number> arguments;
    for (const Term argument : system.actions[action].arguments) arguments.push_back(someValue(argument, random));
    std::vector<Step> steps = stepsFrom(system, state, action, arguments, Wide::Sample);
    if (steps.empty()) continue;
    if (Step& step = steps[random() % steps.size()]; !step.fault) return std::move(step.after);
  }
  return std::nullopt;
}

}  // namespace

void dropRefuted(const System& system, std::vector<Term>& guesses, const Budget& budget) {
  constexpr size_t kWorthwhile = 100;
  constexpr int kPatience = 50;
  if (guesses.size() < kWorthwhile) return;
  std::vector<std::vector<uint32_t>> readers(system.variables.size());
  for (uint32_t i = 0; i < guesses.size(); ++i) {
    for (const Term leaf : leaves(guesses[i], Role::State)) readers[leaf.index()].push_back(i);
  }
  std::minstd_rand random;
  try {
    const std::vector<State> starts = initialStates(system, Wide::Sample);
    State state = starts.front();
    for (int idle = 0; idle < kPatience && !budget.stopped(); ++idle) {
      State next = someSuccessor(system, state, random).value_or(starts[random() % starts.size()]);
      for (size_t variable = 0; variable < next.size(); ++variable) {
        if (next[variable] == state[variable]) continue;
        for (const uint32_t reader : readers[variable]) {
          if (guesses[reader].isNull() || evaluate(guesses[reader], next).isTrue()) continue;
          guesses[reader] = {};
          idle = 0;
        }
      }
      state = std::move(next);
    }
  } catch (const Undecided&) {
    // The solver will see to the rest.
  }
  std::erase(guesses, Term());
}

}  // namespace fsmcheck
