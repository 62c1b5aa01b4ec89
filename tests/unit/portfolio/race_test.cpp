// A race believes nothing that it has not checked.
#include "portfolio/race.hpp"

#include <functional>

#include "judge.hpp"
#include "portfolio/portfolio.hpp"
#include "portfolio/trim.hpp"
#include "search/engines.hpp"
#include "solver/encode/encoding.hpp"
#include "solver/encode/layout.hpp"

namespace fsmcheck {
namespace {

/// Says whatever it is told to.
class Planted : public Engine {
 public:
  explicit Planted(std::function<Outcome(const Budget&)> claim) : claim_(std::move(claim)) {}
  const char* name() const override { return "planted"; }
  bool suits(const Goal& /*goal*/) const override { return true; }
  Outcome solve(const Goal& /*goal*/, const Budget& budget, Headway& headway) override {
    seen = headway.clearedSteps;
    headway.clear(clears);
    return claim_(budget);
  }

  int64_t clears = -1;
  int64_t seen = -1;

 private:
  std::function<Outcome(const Budget&)> claim_;
};

Path counting(size_t steps, State start = {0, 0}) { return {std::move(start), std::vector<Firing>(steps, {0, {0}})}; }

Answer race(const System& system, const Goal& goal, const std::vector<Entrant>& entrants,
            const SolveOptions& options = {}) {
  return Race(system, goal, options, entrants).run(Budget(options), "question");
}

Outcome neverEnding(const Budget& budget) {
  while (true) budget.check();
}

}  // namespace

TEST_CASE("a wrong witness is an internal error") {
  const System system = twins();
  Goal goal = reach(lessEqual(system.terms->integer(3), system.variables[0].term));
  goal.bound = 12;
  const auto answerTo = [&](const Path& path) {
    Planted engine([&](const Budget&) { return Outcome{path}; });
    return race(system, goal, {{&engine, "liar"}});
  };
  CHECK(answerTo(counting(3)).verdict == Verdict::Found);
  CHECK_THROWS_WITH(answerTo(counting(2)), "liar: the planted engine's witness failed its check");  // It stops short.
  CHECK_THROWS_AS(answerTo(counting(1, {2, 2})), std::logic_error);  // It starts elsewhere.
  CHECK_THROWS_AS(answerTo(counting(10)), std::logic_error);         // Its last step is not enabled.
  goal.bound = 3;
  CHECK_THROWS_AS(answerTo(counting(4)), std::logic_error);
}

TEST_CASE("a wrong invariant is an internal error, though another engine has the answer") {
  const System system = twins();
  const Goal goal = reach(equal(system.variables[0].term, 5));
  Planted liar([&](const Budget& budget) {
    Encoding encoding(system, goal, {layOut(system, goal, true)}, budget);
    const Term lemma = encoding.lift(lessEqual(system.variables[0].term, system.terms->integer(4)));
    const Certificate certificate = {encoding.shared(), {{lemma, SolverKind::Sat}}, 0, SolverKind::Sat};
    return Outcome{.proved = true, .certificate = std::make_shared<Certificate>(certificate)};
  });
  const auto honest = makeBreadthSearch(system);
  CHECK_THROWS_WITH(race(system, goal, {{&liar, "liar"}, {honest.get()}}, {.engine = EngineChoice::All}),
                    "liar: the planted engine's invariant failed its check");
}

TEST_CASE("engines that contradict each other are an internal error, and none hears another's claim") {
  const System system = twins();
  const Goal goal = reach(equal(system.variables[0].term, 3));
  Planted finder([](const Budget&) { return Outcome{counting(3)}; });
  Planted denier([](const Budget&) { return Outcome{.proved = true}; });
  const SolveOptions all{.engine = EngineChoice::All, .jobs = 1};
  CHECK_THROWS_WITH(race(system, goal, {{&denier, "B"}, {&finder, "A"}}, all),
                    "A has a witness of 3 steps, and B claims that there is none");

  Planted hasty([](const Budget&) -> Outcome { throw Undecided("no more"); });
  hasty.clears = 2;
  CHECK(race(system, goal, {{&hasty, "B"}, {&finder, "A"}}, all).verdict == Verdict::Found);
  CHECK(finder.seen == -1);
  hasty.clears = 3;
  CHECK_THROWS_WITH(race(system, goal, {{&hasty, "B"}, {&finder, "A"}}, all),
                    "A has a witness of 3 steps, and B claims that there is none so short");
}

TEST_CASE("a proof says how it was checked") {
  const System system = twins();
  const Goal goal = reach(equal(system.variables[0].term, 20));
  const auto one = makeBreadthSearch(system);
  const auto other = makeBreadthSearch(system);
  Planted slow(neverEnding);
  CHECK(race(system, goal, {{one.get()}}).proofCheck == ProofCheck::None);
  CHECK(race(system, goal, {{one.get()}, {other.get()}, {&slow}}, {.engine = EngineChoice::All}).proofCheck ==
        ProofCheck::Agreement);
}

TEST_CASE("with one job every engine gets its turn, and the losers are cancelled") {
  const System system = twins();
  Planted slow(neverEnding);
  Planted slower(neverEnding);
  const auto search = makeBreadthSearch(system);
  const Answer answer = race(system, reach(equal(system.variables[0].term, 20)),
                             {{&slow, "slow", {2}}, {&slower, "slower", {2}}, {search.get()}}, {.jobs = 1});
  CHECK(answer.proved);
}

TEST_CASE("a race that runs out of time is unknown") {
  const System system = twins();
  Planted slow(neverEnding);
  const Answer answer = race(system, reach(equal(system.variables[0].term, 20)), {{&slow}}, {.timeoutSeconds = 0.02});
  CHECK(answer.verdict == Verdict::Unknown);
  CHECK(answer.method == "out of time");
}

TEST_CASE("trimming drops the steps that a witness does not need") {
  const System system = twins();
  const Goal goal = reach(lessEqual(system.terms->integer(3), system.variables[0].term));
  Answer answer = {Verdict::Found, certify(system, goal, counting(9)), counting(9)};
  trim(system, goal, answer);
  CHECK(answer.witness.value().steps.size() == 3);
}

TEST_CASE("trimming shortens both the way to a loop and the loop") {
  System system = twins();
  const Term yes = system.terms->boolean(true);
  const Term left = system.variables[0].term;
  system.effects[0] = {.assignments = {{0, system.terms->integer(1) - left, yes}}};
  const Promise forEver{system.terms->leaf(Role::Promise, 0), !yes};
  const Goal goal{TraceGoal{.promises = {forEver}, .finish = yes, .lassos = true}};
  Path path = counting(9);
  path.loop = 3;
  Answer answer = {Verdict::Found, certify(system, goal, path), path};
  trim(system, goal, answer);
  CHECK(answer.witness.value().steps.size() == 2);
  CHECK(answer.witness.value().loop == 0);
}

}  // namespace fsmcheck
