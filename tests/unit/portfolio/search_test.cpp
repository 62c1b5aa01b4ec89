// The search engines against brute force with the exact stepper, and against the provers.
#include <map>

#include "judge.hpp"
#include "prove/backward/backward.hpp"
#include "prove/engines.hpp"
#include "random_goals.hpp"
#include "search/engines.hpp"

namespace fsmcheck {
namespace {

std::array<std::unique_ptr<SearchEngine>, 3> searches(const System& system) {
  return {makeBreadthSearch(system), makeGuidedSearch(system), makeGraphSearch(system)};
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

/// Counters that each go from 0 to `top` on their own, in variables that could hold `room`.
System counters(uint32_t count, int64_t top, int64_t room) {
  System system = {std::make_shared<Terms>()};
  Terms& store = *system.terms;
  system.unsettled = store.boolean(false);
  for (uint32_t i = 0; i < count; ++i) {
    const Term leaf = store.leaf(Role::State, i, Sort::Int, {0, room});
    system.variables.push_back({"c" + std::to_string(i), leaf, {0}});
    system.effects.push_back({.assignments = {{i, leaf + store.integer(1), store.boolean(true)}}});
    system.actions.push_back({i, {}, {Part{i, kNone, false, {Move{kNone, kNone, less(leaf, store.integer(top)), i}}}}});
  }
  return system;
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

TEST_CASE("threads lose no state and find the shortest witness, in a bitmap, a table or wide states") {
  const int64_t room = GENERATE(7, 1000, 1'000'000'000);
  const System system = counters(6, 6, room);
  const Budget budget(SolveOptions{.jobs = 4});
  const Census census = takeCensus(system, budget);
  CHECK(census.states == 7 * 7 * 7 * 7 * 7 * 7);
  CHECK(census.depth == 36);

  std::vector<Term> high;
  for (const Variable& variable : system.variables) high.push_back(equal(variable.term, 5));
  const Goal goal = reach(system.terms->all(high));
  Headway headway;
  const Outcome outcome = makeBreadthSearch(system)->solve(goal, budget, headway);
  CHECK(certify(system, goal, outcome.witness.value()).value().steps.size() == 30);
}

TEST_CASE("search gives up at the memory limit") {
  const System system = counters(12, 15, 15);
  CHECK_THROWS_WITH(takeCensus(system, Budget(SolveOptions{.memoryBytes = 1 << 20})), "out of memory");
}

}  // namespace fsmcheck
