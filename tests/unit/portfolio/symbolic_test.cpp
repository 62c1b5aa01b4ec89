// The symbolic engines against brute force with the exact stepper, and their proofs against the checker.
#include <numeric>

#include "certify/invariant.hpp"
#include "judge.hpp"
#include "prove/engines.hpp"
#include "random_goals.hpp"
#include "solver/encode/encoding.hpp"
#include "support/catch.hpp"
#include "support/smt_lib.hpp"

namespace fsmcheck {

TEST_CASE("every symbolic engine agrees with brute force within a bound") {
  for (unsigned seed = 0; seed < seeds(40); ++seed) {
    RandomGoals random(seed);
    const System& system = random.system;
    const std::array engines = {makeUnrolling(system, SolverKind::Sat), makeUnrolling(system, SolverKind::Smt),
                                makeIc3(system), makeInduction(system, SolverKind::Smt)};
    for (int query = 0; query < 3; ++query) {
      const Goal goal = random.goal(kSteps);
      const std::optional<size_t> shortest = BruteForce(system, goal).shortest;
      for (size_t i = 0; i < engines.size(); ++i) {
        CAPTURE(seed, query, i);
        if (!engines[i]->suits(goal) || (i >= 2 && !isFinite(system))) continue;
        const auto [length, outcome] = judged(*engines[i], system, goal);
        REQUIRE(length.has_value() == shortest.has_value());
        if (outcome.shortest) REQUIRE(length == shortest);
        if (i < 2 && length) REQUIRE(outcome.shortest);
      }
      CAPTURE(seed, query);
      if (seed % 4 == 0) REQUIRE(runSmtLib(toSmtLib(system, goal)) == (shortest ? "sat\n" : "unsat\n"));
    }
  }
}

TEST_CASE("the provers decide every goal of a finite system, and no proof hides a witness") {
  for (unsigned seed = 1000; seed < 1000 + seeds(40); ++seed) {
    RandomGoals random(seed);
    const System& system = random.system;
    const std::array provers = {makeIc3(system), makeInduction(system, SolverKind::Smt),
                                makeInduction(system, SolverKind::Sat)};
    for (int query = 0; query < 3; ++query) {
      Goal goal = random.goal(10);
      const Judged bounded = judged(*makeUnrolling(system, preferredSolver(system)), system, goal);
      goal.bound.reset();
      std::optional<bool> exists;
      if (bounded.length || bounded.outcome.proved) exists = bounded.length.has_value();
      for (size_t i = 0; i < provers.size(); ++i) {
        CAPTURE(seed, query, i);
        if (!provers[i]->suits(goal)) continue;
        try {
          const auto [length, outcome] =
              judged(*provers[i], system, goal, isFinite(system) ? std::nullopt : std::optional(0.3));
          REQUIRE(outcome.proved != length.has_value());
          REQUIRE(outcome.proved == (outcome.certificate != nullptr));
          REQUIRE(length.has_value() == exists.value_or(length.has_value()));
          exists = length.has_value();
        } catch (const Undecided& error) {
          CAPTURE(error.what());
          REQUIRE((i == 2 || !isFinite(system)));
        }
      }
    }
  }
}

TEST_CASE("a certificate stands, in a fresh solver and as text, only if it is right") {
  const System system = twins();
  const Term left = system.variables[0].term;
  const Term right = system.variables[1].term;
  const auto atMost = [&](Term term, int most) { return lessEqual(term, system.terms->integer(most)); };
  const Goal goal = reach(!atMost(right, 9));
  const Budget budget;
  Encoding encoding(system, goal, {layOut(system, goal, true)}, budget);
  const SolverKind kind = GENERATE(SolverKind::Sat, SolverKind::Smt);
  const auto stands = [&](Term lemma, uint32_t depth) {
    const Certificate certificate = {encoding.shared(), {{encoding.lift(lemma), kind}}, depth, kind};
    const std::string answers = "\n" + runSmtLib(toSmtLib(certificate));
    REQUIRE(answers.find("error") == std::string::npos);
    REQUIRE(answers.find("\nunsat\n") != std::string::npos);
    REQUIRE(recheck(certificate, budget) == (answers.find("\nsat\n") == std::string::npos));
    return recheck(certificate, budget);
  };
  CHECK(stands(equal(left, right) && atMost(left, 9), 0));
  CHECK(stands(equal(left, right), 1));
  CHECK_FALSE(stands(equal(left, right), 0));                                         // Too weak.
  CHECK_FALSE(stands(equal(left, right) && atMost(left, 8), 0));                      // A step breaks it.
  CHECK_FALSE(stands(equal(left + left, right) && atMost(right, 9), 0));              // Likewise.
  CHECK_FALSE(stands(equal(left, right) && atMost(left, 9) && !atMost(left, 0), 0));  // False at the start.
}

TEST_CASE("induction over many steps needs its base case") {
  const System system = twins();
  const Goal goal = reach(equal(system.variables[0].term, 2));
  const Budget budget;
  const Encoding encoding(system, goal, {layOut(system, goal, true)}, budget);
  CHECK_FALSE(recheck({encoding.shared(), {}, 4}, budget));
}

TEST_CASE("unrolling proves a goal once every trace has ended") {
  const System system = twins();
  Goal goal = reach(equal(system.variables[1].term, 20));
  const auto engine = makeUnrolling(system, GENERATE(SolverKind::Sat, SolverKind::Smt));
  CHECK(judged(*engine, system, goal).outcome.proved);
  goal.bound = 9;
  CHECK(judged(*engine, system, goal).outcome.proved);
  goal.bound = 8;
  CHECK_FALSE(judged(*engine, system, goal).outcome.proved);
}

TEST_CASE("pruning a large table by distance loses no witness that data makes longer") {
  // A ring of 60 states with a count of the laps.
  constexpr uint32_t kStates = 60;
  System system = {std::make_shared<Terms>()};
  Terms& store = *system.terms;
  const Term always = store.boolean(true);
  const Term state = store.leaf(Role::State, 0, Sort::Int, {0, kStates});
  const Term laps = store.leaf(Role::State, 1, Sort::Int, {0, 2});
  system.unsettled = !always;
  system.variables = {{"ring", state, {0}}, {"laps", laps, {0}}};
  system.effects = {{}, {{}, {{1, modulo(laps + store.integer(1), store.integer(3)), always}}}};
  Part part = {0, 0};
  for (uint32_t i = 0; i < kStates; ++i) part.moves.push_back({i, (i + 1) % kStates, always, i + 1 == kStates});
  system.actions.push_back({0, {}, {part}});

  const auto engine = makeUnrolling(system, SolverKind::Sat);
  Goal goal = reach(equal(state, 7) && equal(laps, 2));
  CHECK(judged(*engine, system, goal).length == 127U);
  goal.bound = 126;
  const Judged cutShort = judged(*engine, system, goal);
  CHECK_FALSE((cutShort.length || cutShort.outcome.proved));
  CHECK(judged(*engine, system, reach(equal(state, kStates))).outcome.proved);
}

}  // namespace fsmcheck
