// Searches that are large enough for several threads. They need no layer but search and those below it.
#include "search/engines.hpp"
#include "support/catch.hpp"
#include "system/monitor.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

constexpr int64_t kTop = 6;

/// Counters that each rise from 0 to kTop on their own, in variables that could hold `room`. Each step reads them all,
/// so no order can be left out. With `wraps` they go round.
System counters(uint32_t count, int64_t room, bool wraps = false, int64_t stride = 1) {
  System system = {std::make_shared<Terms>()};
  Terms& store = *system.terms;
  system.unsettled = store.boolean(false);
  std::vector<Term> leaves;
  for (uint32_t i = 0; i < count; ++i) leaves.push_back(store.leaf(Role::State, i, Sort::Int, {0, room}));
  const Term top = store.integer(kTop * stride);
  for (uint32_t i = 0; i < count; ++i) {
    const Term leaf = leaves[i];
    system.variables.push_back({"c" + std::to_string(i), leaf, {0}});
    const Term next = ite(less(leaf, top), leaf + store.integer(stride), store.integer(0));
    system.effects.push_back({.assignments = {{i, next, store.boolean(true)}}});
    const Term guard = !equal(store.sum(leaves) * store.sum(leaves), 2) && (store.boolean(wraps) || less(leaf, top));
    system.actions.push_back({i, {}, {Part{i, kNone, false, {Move{kNone, kNone, guard, i}}}}});
  }
  return system;
}

Term allAt(const System& system, int64_t value) {
  std::vector<Term> tests;
  for (const Variable& variable : system.variables) tests.push_back(equal(variable.term, value));
  return system.terms->all(tests);
}

Outcome againAndAgain(const System& system, Term condition) {
  const Formula eventually{.kind = Formula::Kind::Eventually, .operands = {{.atom = condition}}};
  Enabledness enabledness(system);
  const Goal goal =
      counterexampleGoal(system, enabledness, {.kind = Formula::Kind::Always, .operands = {eventually}}, {});
  Headway headway;
  return makeGraphSearch(system)->solve(goal, Budget(SolveOptions{.jobs = 4}), headway);
}

}  // namespace

TEST_CASE("threads lose no state and find the shortest witness, in a bitmap, a table or wide states") {
  const int64_t stride = GENERATE(1, 100, 100'000'000);
  const System system = counters(6, 8 * stride, false, stride);
  const Budget budget(SolveOptions{.jobs = 4});
  const Census census = takeCensus(system, budget);
  CHECK(census.states == 7 * 7 * 7 * 7 * 7 * 7);
  CHECK(census.depth == 36);

  const Goal goal{ReachGoal{allAt(system, 5 * stride), system.terms->boolean(false)}};
  Headway headway;
  const Outcome outcome = makeBreadthSearch(system, Reducing::Always)->solve(goal, budget, headway);
  const Execution execution = execute(system, outcome.witness.value()).value();
  CHECK(execution.steps.size() == 30);
  CHECK(execution.steps.back().after == State(6, 5 * stride));
}

TEST_CASE("depth-first threads lose no state where every loop is short") {
  const int64_t stride = GENERATE(1, 100'000'000);
  const System system = counters(6, 8 * stride, false, stride);
  CHECK(againAndAgain(system, allAt(system, kTop * stride)).method == exhausted(7 * 7 * 7 * 7 * 7 * 7).method);
}

TEST_CASE("depth-first threads tell a fair loop from an unfair one in a large component") {
  System system = counters(6, kTop, true);
  const Term firstAtTop = equal(system.variables[0].term, kTop);
  const bool strong = GENERATE(false, true);
  for (uint32_t i = 1; i < 6; ++i) system.fairness.push_back({system.terms->leaf(Role::Event, i), strong});
  const Outcome unfair = againAndAgain(system, firstAtTop);
  CHECK(execute(system, unfair.witness.value()).value().loop);
  system.fairness.push_back({system.terms->leaf(Role::Event, 0), strong});
  CHECK(againAndAgain(system, firstAtTop).method == exhausted(7 * 7 * 7 * 7 * 7 * 7).method);
}

TEST_CASE("search gives up at the memory limit") {
  CHECK_THROWS_WITH(takeCensus(counters(16, 15), Budget(SolveOptions{.memoryBytes = 1 << 20})), "out of memory");
}

}  // namespace fsmcheck
