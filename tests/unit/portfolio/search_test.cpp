// The search engines against brute force with the exact stepper, and against the provers.
#include <map>

#include "judge.hpp"
#include "prove/backward/backward.hpp"
#include "prove/engines.hpp"
#include "random_goals.hpp"
#include "search/engines.hpp"

namespace fsmcheck {
namespace {

std::array<std::unique_ptr<SearchEngine>, 5> searches(const System& system) {
  return {makeBreadthSearch(system), makeGuidedSearch(system), makeGraphSearch(system),
          makeBreadthSearch(system, Reducing::Always), makeGraphSearch(system, Reducing::Always)};
}

Census countByStepper(const System& system) {
  std::map<State, uint64_t> depths;
  std::vector<State> queue = initialStates(system);
  for (const State& start : queue) depths[start] = 0;
  for (size_t next = 0; next < queue.size(); ++next) {
    for (const Step& step : stepsFrom(system, queue[next])) {
      if (!step.fault && depths.emplace(step.after, depths.at(queue[next]) + 1).second) queue.push_back(step.after);
    }
  }
  return {depths.size(), depths.at(queue.back())};
}

}  // namespace

TEST_CASE("every search agrees with brute force within a bound") {
  for (unsigned seed = 0; seed < seeds(150); ++seed) {
    RandomGoals random(seed);
    const auto engines = searches(random.system);
    for (int query = 0; query < 4; ++query) {
      const Goal goal = random.goal(kSteps);
      const std::optional<size_t> shortest = BruteForce(random.system, goal).shortest;
      for (size_t i = 0; i < engines.size(); ++i) {
        CAPTURE(seed, query, i);
        if (!engines[i]->suits(goal)) continue;
        const auto [length, outcome] = judged(*engines[i], random.system, goal);
        REQUIRE(length.has_value() == shortest.has_value());
        if (outcome.shortest) REQUIRE(length == shortest);
        if (i == 0 && length) REQUIRE(outcome.shortest);
      }
    }
  }
}

TEST_CASE("search and IC3 agree at every length") {
  for (unsigned seed = 2000; seed < 2000 + seeds(80); ++seed) {
    RandomGoals random(seed);
    if (!isFinite(random.system)) continue;
    const auto engines = searches(random.system);
    const auto prover = makeIc3(random.system);
    for (int query = 0; query < 3; ++query) {
      Goal goal = random.goal(10);
      if (!prover->suits(goal)) continue;
      goal.bound.reset();
      const bool exists = judged(*prover, random.system, goal).length.has_value();
      for (size_t i = 0; i < engines.size(); ++i) {
        CAPTURE(seed, query, i);
        if (engines[i]->suits(goal)) REQUIRE(judged(*engines[i], random.system, goal).outcome.proved == !exists);
      }
    }
  }
}

TEST_CASE("the backward prover proves just what search does") {
  int proofs = 0;
  for (unsigned seed = 4000; seed < 4000 + seeds(200); ++seed) {
    RandomGoals random(seed);
    const auto prover = makeBackwardProver(random.system);
    for (int query = 0; query < 8; ++query) {
      Goal goal = random.goal(0);
      goal.bound.reset();
      if (!prover->suits(goal)) continue;
      CAPTURE(seed, query);
      if (judged(*makeBreadthSearch(random.system), random.system, goal).outcome.proved) {
        proofs += judged(*prover, random.system, goal).outcome.certificate ? 1 : 0;
      } else {
        REQUIRE_THROWS_WITH(judged(*prover, random.system, goal), "there is no proof, for a witness exists");
      }
    }
  }
  CHECK(proofs > 20);
}

TEST_CASE("a prover on micro-steps gives the verdicts that search does") {
  std::map<bool, int> verdicts;
  for (unsigned seed = 6000; seed < 6000 + 3 * seeds(60); seed += 3) {
    RandomGoals random(seed);
    const auto prover = onMicroSteps(random.system, makeIc3);
    for (int query = 0; query < 8; ++query) {
      Goal goal = random.goal(0);
      goal.bound.reset();
      if (!prover->suits(goal)) continue;
      CAPTURE(seed, query);
      const bool isProved = judged(*makeBreadthSearch(random.system), random.system, goal).outcome.proved;
      try {
        const Judged verdict = judged(*prover, random.system, goal);
        REQUIRE(verdict.outcome.proved == isProved);
        ++verdicts[isProved];
      } catch (const Undecided& undecided) {
        REQUIRE_THAT(undecided.what(), Catch::Contains("across a step") || Catch::Contains("never settles"));
      }
    }
  }
  CHECK(std::min(verdicts[false], verdicts[true]) > 20);
}

TEST_CASE("the census is the stepper's") {
  for (unsigned seed = 3000; seed < 3000 + seeds(100); ++seed) {
    const RandomGoals random(seed);
    if (!isFinite(random.system)) continue;
    CAPTURE(seed);
    const Census census = takeCensus(random.system, Budget());
    const Census expected = countByStepper(random.system);
    REQUIRE(census.states == expected.states);
    REQUIRE(census.depth == expected.depth);
  }
}

}  // namespace fsmcheck
