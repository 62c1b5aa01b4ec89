// Decision diagrams and symbolic execution against search, on random systems.
#include "bdd/engine.hpp"
#include "judge.hpp"
#include "prove/engines.hpp"
#include "random_goals.hpp"
#include "search/engines.hpp"

namespace fsmcheck {
namespace {

/// The same steps, with so many dead moves that each machine's pick stays a variable of the diagrams.
System padded(System system) {
  for (Action& action : system.actions) {
    for (Part& part : action.parts)
      part.moves.insert(part.moves.end(), 64, {kNone, kNone, system.terms->boolean(false)});
  }
  return system;
}

}  // namespace

TEST_CASE("decision diagrams give the verdicts and the shortest lengths that search does") {
  int proofs = 0;
  int witnesses = 0;
  for (unsigned seed = 7000; seed < 7000 + seeds(120); ++seed) {
    RandomGoals random(seed);
    const System system = seed % 4 == 0 ? padded(random.system) : random.system;
    const auto engine = makeBddEngine(system);
    for (int query = 0; query < 6 && isFinite(system); ++query) {
      Goal goal = query == 0 ? Goal{StrandedGoal{random.condition(), random.condition()}} : random.goal(2);
      if (query % 3 != 2) goal.bound.reset();
      if (!engine->suits(goal)) continue;
      CAPTURE(seed, query);
      const Judged expected = judged(*(query == 0 ? makeGraphSearch(system) : makeBreadthSearch(system)), system, goal);
      const auto [length, outcome] = judged(*engine, system, goal);
      REQUIRE(length.has_value() == expected.length.has_value());
      if (expected.outcome.shortest) REQUIRE(length == expected.length);
      REQUIRE(outcome.isClosureChecked == outcome.proved);
      goal.bound.reset();
      if (outcome.proved && query > 0) REQUIRE(judged(*makeBreadthSearch(system), system, goal).outcome.proved);
      proofs += outcome.proved ? 1 : 0;
      witnesses += length > 1U ? 1 : 0;
    }
  }
  CHECK(proofs > 20);
  CHECK(witnesses > 10);
}

TEST_CASE("symbolic execution finds a witness within a bound just where there is one") {
  int witnesses = 0;
  for (unsigned seed = 8000; seed < 8000 + seeds(80); ++seed) {
    RandomGoals random(seed);
    const auto engine = makeSymbolicExecution(random.system);
    for (int query = 0; query < 4; ++query) {
      const Goal goal = random.goal(kSteps);
      if (!engine->suits(goal) || (goal.faults && !random.system.unsettled.isFalse())) continue;
      CAPTURE(seed, query);
      if (BruteForce(random.system, goal).shortest) {
        witnesses += judged(*engine, random.system, goal).length > 0U ? 1 : 0;
      } else {
        REQUIRE_THROWS_AS(judged(*engine, random.system, goal), Undecided);
      }
    }
  }
  CHECK(witnesses > 10);
}

}  // namespace fsmcheck
