#include "prove/infer/walks.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "system/random_walk.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// A walk lists every combination of a step's choices to take one of them.
bool hasManyChoices(const System& system, const Action& action) {
  constexpr size_t kMostChoices = 10;
  size_t choices = 0;
  for (const Part& part : action.parts) {
    size_t most = 0;
    for (const Move& move : part.moves) most = std::max(most, system.effects[move.effect].choices.size());
    choices += most;
  }
  return choices > kMostChoices;
}

}  // namespace

void dropRefuted(const System& system, std::vector<Term>& guesses, const Budget& budget) {
  if (guesses.size() < tuning::kLeastCandidatesToWalk) return;
  if (std::ranges::any_of(system.actions, [&](const Action& each) { return hasManyChoices(system, each); })) return;
  std::vector<std::vector<uint32_t>> readers(system.variables.size());
  for (uint32_t i = 0; i < guesses.size(); ++i) {
    for (const Term leaf : leaves(guesses[i], Role::State)) readers[leaf.index()].push_back(i);
  }
  RandomWalk walk(system);
  try {
    const std::vector<State> starts = initialStates(system, Wide::Sample);
    State state = starts.front();
    for (int idle = 0; idle < tuning::kWalkPatience && !budget.stopped(); ++idle) {
      std::optional<Step> step = walk.quickStep(state);
      State next = step && !step->fault ? std::move(step->after) : State(starts[walk.below(starts.size())]);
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
