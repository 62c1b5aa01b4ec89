// Every solver against the exact evaluator, on random formulas over a few small leaves.
#include "solver/solver.hpp"

#include <random>
#include <thread>

#include "solver/encode/symbolic.hpp"
#include "solver/script.hpp"
#include "support/catch.hpp"
#include "support/smt_lib.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

class Formulas {
 public:
  Formulas(unsigned seed, bool linear) : random_(seed), linear_(linear) {}

  Term condition(int depth) {
    switch (pick(depth == 0 ? 4 : 9)) {
      case 0: return flag;
      case 1: return equal(number(depth, true), number(depth, true));
      case 2: return lessEqual(number(depth, true), number(depth, true));
      case 3: return less(number(depth, true), number(depth, true));
      case 4: return !condition(depth - 1);
      case 5: return condition(depth - 1) || condition(depth - 1);
      case 6: return equal(condition(depth - 1), condition(depth - 1));
      case 7: return ite(condition(depth - 1), condition(depth - 1), condition(depth - 1));
      default: return condition(depth - 1) && condition(depth - 1);
    }
  }

  bool hasModel(Term formula) const {
    for (int all = 0; all < 2 * 12 * 7; ++all) {
      const auto valueOf = [&](Term leaf) {
        return leaf == flag ? all % 2 : leaf == x ? all / 2 % 12 - 5 : all / 24 + 2;
      };
      if (evaluate(formula, valueOf).isTrue()) return true;
    }
    return false;
  }

  Terms store;
  const Term flag = store.leaf(Role::State, 0);
  const Term x = store.leaf(Role::State, 1, Sort::Int, {-5, 6});
  const Term y = store.leaf(Role::State, 2, Sort::Int, {2, 8});

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  Term constant() { return store.integer(pick(13) - 6); }

  Term number(int depth, bool real) {
    const auto factor = [&] { return linear_ ? constant() : number(depth - 1, false); };
    switch (pick(depth == 0 ? 3 : 10)) {
      case 0: return x;
      case 1: return y;
      case 2: return constant();
      case 3: return number(depth - 1, real) + number(depth - 1, real);
      case 4: return number(depth - 1, real) - number(depth - 1, real);
      case 5: return number(depth - 1, real) * factor();
      case 6: return floorDivide(number(depth - 1, false), factor());
      case 7: return modulo(number(depth - 1, false), factor());
      case 8: return real ? number(depth - 1, real) / factor() : x;
      default: return ite(condition(depth - 1), number(depth - 1, real), number(depth - 1, real));
    }
  }

  std::mt19937 random_;
  bool linear_;
};

void agreesWithEvaluator(Solver& solver, Formulas& formulas) {
  const Term given = formulas.condition(2) || formulas.condition(1);
  solver.add(given);
  for (int round = 0; round < 6; ++round) {
    const std::array assumed = {formulas.condition(2), formulas.condition(2)};
    const std::array someOf = {formulas.condition(1), formulas.condition(2)};
    const Term always = given && formulas.store.any(someOf);
    const Term whole = always && formulas.store.all(assumed);
    const bool satisfiable = solver.check(assumed, someOf);
    REQUIRE(satisfiable == formulas.hasModel(whole));
    if (satisfiable) {
      REQUIRE(solver.holds(whole));
      REQUIRE(formulas.x.range().contains(solver.value(formulas.x)));
      REQUIRE(solver.value(formulas.y).isInteger());
    } else {
      Term reason = always;
      for (const Term assumption : assumed) reason = solver.needed(assumption) ? reason && assumption : reason;
      REQUIRE_FALSE(formulas.hasModel(reason));
    }
  }
}

/// More pigeons than holes, which no solver refutes soon.
Term pigeons(Terms& store, uint32_t holes) {
  std::vector<Term> all;
  std::vector<std::vector<Term>> byHole(holes);
  for (uint32_t pigeon = 0; pigeon <= holes; ++pigeon) {
    std::vector<Term> places;
    for (uint32_t hole = 0; hole < holes; ++hole) {
      byHole[hole].push_back(places.emplace_back(store.leaf(Role::State, pigeon * holes + hole)));
    }
    all.push_back(store.any(places));
  }
  for (const std::vector<Term>& guests : byHole) all.push_back(atMostOne(store, guests));
  return store.all(all);
}

}  // namespace

TEST_CASE("bits agree with the evaluator on every operation") {
  const Budget budget;
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Formulas formulas(seed, false);
    agreesWithEvaluator(*makeSolver(SolverKind::Sat, budget), formulas);
  }
}

TEST_CASE("the light solver agrees with the evaluator on linear arithmetic") {
  const Budget budget;
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Formulas formulas(seed, true);
    agreesWithEvaluator(*makeLightSolver(SolverKind::Smt, budget), formulas);
  }
}

TEST_CASE("Z3 agrees with the evaluator, also when the light solver hands over to it") {
  const Budget budget;
  for (unsigned seed = 0; seed < 30; ++seed) {
    CAPTURE(seed);
    Formulas formulas(seed, seed % 3 == 0);
    agreesWithEvaluator(*(seed % 3 == 1 ? makeLightSolver : makeSolver)(SolverKind::Smt, budget), formulas);
  }
}

TEST_CASE("the light solver agrees with Z3 on strict bounds over reals") {
  const Budget budget;
  std::mt19937 random(1);
  Terms store;
  const auto small = [&] { return store.integer(static_cast<int>(random() % 7) - 3); };
  for (int round = 0; round < 150; ++round) {
    std::vector<Term> bounds;
    for (int i = 0; i < 7; ++i) {
      Term sum = small();
      for (uint32_t leaf = 0; leaf < 3; ++leaf) {
        sum = sum + small() * store.leaf(Role::State, leaf, leaf == 0 ? Sort::Int : Sort::Real);
      }
      bounds.push_back(random() % 2 == 0 ? less(sum, small()) : lessEqual(sum, small()));
    }
    const Term formula = store.all(bounds);
    const auto light = makeLightSolver(SolverKind::Smt, budget);
    const bool satisfiable = light->allows(formula);
    REQUIRE(satisfiable == makeSolver(SolverKind::Smt, budget)->allows(formula));
    if (satisfiable) REQUIRE(light->holds(formula));
  }
}

TEST_CASE("a script means what its terms do") {
  std::string text;
  std::string expected;
  for (unsigned seed = 0; seed < 80; ++seed) {
    Formulas formulas(seed, false);
    const Term formula = formulas.condition(2) && formulas.condition(2);
    Script script;
    script.add(formula);
    text += "(push 1)" + script.text([](Term) { return std::string("the same|odd\\name"); }) + "(pop 1)";
    expected += formulas.hasModel(formula) ? "sat\n" : "unsat\n";
  }
  REQUIRE(runSmtLib(text) == expected);
}

TEST_CASE("a solver stops when it is cancelled") {
  const SolverKind kind = GENERATE(SolverKind::Sat, SolverKind::Smt);
  Terms store;
  Budget budget;
  const auto solver = makeSolver(kind, budget);
  solver->add(pigeons(store, 30));
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    budget.cancel();
  });
  REQUIRE_THROWS_WITH(solver->check({}, {}), "cancelled");
}

}  // namespace fsmcheck
