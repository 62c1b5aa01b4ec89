// The reduction of `possibly` to reach questions, and the preimages on which it rests, against the stepper and search.
#include "portfolio/stranded.hpp"

#include <algorithm>

#include "judge.hpp"
#include "lower/lower.hpp"
#include "random_goals.hpp"
#include "search/engines.hpp"
#include "support/text_model.hpp"
#include "system/preimage.hpp"

namespace fsmcheck {
namespace {

/// Settled states, reachable or not. Each differs from the last in one variable, so that many allow the same moves.
std::vector<State> neighbouringStates(const System& system, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<State> states;
  for (State state = initialStates(system).front(); states.size() < 24;) {
    const Term leaf = system.variables[random() % state.size()].term;
    const auto& [low, high] = leaf.range();
    state[leaf.index()] = *low + modulo(static_cast<int64_t>(random()), *high - *low + 1);
    if (!evaluate(system.unsettled, state).isTrue()) states.push_back(state);
  }
  return states;
}

bool haveSameMoves(const Step& a, const Step& b) {
  return std::equal(a.firings.begin(), a.firings.end(), b.firings.begin(), b.firings.end(),
                    [](const Firing& x, const Firing& y) { return x.action == y.action && x.moves == y.moves; });
}

}  // namespace

TEST_CASE("a preimage holds just where the stepper can take the same moves to the condition") {
  int inside = 0;
  for (unsigned seed = 5000; seed < 5000 + seeds(100); ++seed) {
    RandomGoals random(seed);
    const System& system = random.system;
    if (!isFinite(system)) continue;
    const std::vector<State> states = neighbouringStates(system, seed);
    std::vector<std::vector<Step>> steps;
    for (const State& state : states) {
      std::erase_if(steps.emplace_back(stepsFrom(system, state)), [](const Step& step) { return step.fault; });
    }
    for (const std::vector<Step>& some : steps) {
      if (some.empty()) continue;
      const Step& model = some[seed % some.size()];
      const Term after = random.condition();
      const Term before = preimage(system, model, after);
      for (size_t i = 0; i < states.size(); ++i) {
        const bool leadsThere = std::any_of(steps[i].begin(), steps[i].end(), [&](const Step& step) {
          return haveSameMoves(step, model) && evaluate(after, step.after).isTrue();
        });
        CAPTURE(seed, i);
        REQUIRE(evaluate(before, states[i]).isTrue() == leadsThere);
        inside += leadsThere ? 1 : 0;
      }
    }
  }
  CHECK(inside > 1000);
}

TEST_CASE("the reduction finds a stranded state just where search does") {
  int proofs = 0;
  for (unsigned seed = 6000; seed < 6000 + seeds(150); ++seed) {
    RandomGoals random(seed);
    const System& system = random.system;
    if (!isFinite(system)) continue;
    const auto reduction = makeStrandedReduction(system, {});
    for (int query = 0; query < 4; ++query) {
      const Goal goal{.what = StrandedGoal{random.condition(), random.condition()}, .faults = query == 0};
      const Judged expected = judged(*makeGraphSearch(system), system, goal);
      const auto [length, outcome] = judged(*reduction, system, goal);
      CAPTURE(seed, query);
      REQUIRE(outcome.proved == expected.outcome.proved);
      if (outcome.shortest && expected.outcome.shortest) REQUIRE(length == expected.length);
      proofs += outcome.proved ? 1 : 0;
    }
  }
  CHECK(proofs > 50);
}

TEST_CASE("a state that a step only passes through is no way back") {
  const model::Model model = modelOf(R"(
    machine M {
      states idle, home, lost; events UP, GO, BACK; initial idle
      var x: int = 0
      idle + UP { x := x + 1 }
      idle + GO -> home
      home + always [x > 5] -> lost
      home + BACK -> idle
    }
    check P { always (idle implies possibly home) })");
  const System system = lower(model);
  Enabledness enabledness(system);
  const Goal goal = counterexampleGoal(system, enabledness, model.queries[0].formula, std::nullopt);
  CHECK(judged(*makeStrandedReduction(system, {}), system, goal).length == 6U);
}

}  // namespace fsmcheck
