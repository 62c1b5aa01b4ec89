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
  Outcome solve(const Goal& /*goal*/, const Budget& budget, Headway& /*headway*/) override { return claim_(budget); }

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

TEST_CASE("a wrong witness is rejected") {
  const System system = twins();
  Goal goal = reach(lessEqual(system.terms->integer(3), system.variables[0].term));
  goal.bound = 12;
  const auto answerTo = [&](const Path& path) {
    Planted engine([&](const Budget&) { return Outcome{path}; });
    return race(system, goal, {{&engine}});
  };
  CHECK(answerTo(counting(3)).verdict == Verdict::Found);
  CHECK(answerTo(counting(2)).method == "the planted engine's witness failed its check; please report this bug");
  CHECK(answerTo(counting(2)).verdict == Verdict::Unknown);          // It stops short.
  CHECK(answerTo(counting(1, {2, 2})).verdict == Verdict::Unknown);  // It starts elsewhere.
  CHECK(answerTo(counting(10)).verdict == Verdict::Unknown);         // Its last step is not enabled.
  goal.bound = 3;
  CHECK(answerTo(counting(4)).verdict == Verdict::Unknown);
}

TEST_CASE("a wrong invariant is rejected, and the other engines go on") {
  const System system = twins();
  const Goal goal = reach(equal(system.variables[0].term, 5));
  Planted liar([&](const Budget& budget) {
    Encoding encoding(system, goal, {layOut(system, goal, true)}, budget);
    const Term lemma = encoding.lift(lessEqual(system.variables[0].term, system.terms->integer(4)));
    const Certificate certificate = {encoding.shared(), {{lemma, SolverKind::Sat}}, 0, SolverKind::Sat};
    return Outcome{.proved = true, .certificate = std::make_shared<Certificate>(certificate)};
  });
  CHECK(race(system, goal, {{&liar}}).method ==
        "the planted engine's invariant failed its check; please report this bug");
  const auto honest = makeBreadthSearch(system);
  CHECK(race(system, goal, {{&liar, 100}, {honest.get()}}, {.jobs = 1}).verdict == Verdict::Found);
}

TEST_CASE("with one job every engine gets its turn, and the losers are cancelled") {
  const System system = twins();
  Planted slow(neverEnding);
  Planted slower(neverEnding);
  const auto search = makeBreadthSearch(system);
  const Answer answer =
      race(system, reach(equal(system.variables[0].term, 20)), {{&slow, 2}, {&slower, 2}, {search.get()}}, {.jobs = 1});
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

}  // namespace fsmcheck
