// What the provers make of specs that are far too large to search, and of false claims about the same specs.
#include <fmt/core.h>

#include "judge.hpp"
#include "lower/lower.hpp"
#include "prove/engines.hpp"
#include "prove/infer/conservation.hpp"
#include "prove/infer/exclusions.hpp"
#include "random_goals.hpp"
#include "support/smt_lib.hpp"
#include "support/text_model.hpp"

namespace fsmcheck {
namespace {

struct Claim {
  Claim(const std::string& spec, const std::string& formula)
      : model(modelOf(fmt::format("{}\ncheck Claim {{ {} }}", spec, formula))), system(lower(model)) {
    Enabledness enabledness(system);
    goal = counterexampleGoal(system, enabledness, model.queries[0].formula, {});
    goal.faults = true;
  }

  Judged byInduction() const { return judged(*makeInduction(system, preferredSolver(system)), system, goal); }
  std::string method() const { return byInduction().outcome.method; }

  model::Model model;
  System system;
  Goal goal;
};

const char* const kSemaphore = R"(
  var free: 0..3 = 3
  machine P[i in 0..19] {
    states idle, using
    events GET, PUT
    initial idle
    idle + GET [free > 0] -> using { free := free - 1 }
    using + PUT -> idle { free := free + 1 }
  })";

const char* const kOrder = R"(
  machine Order {
    states created, captured
    events CAPTURE(n: int), REFUND(n: int)
    initial created
    var taken: int = 0
    var back: int = 0
    created + CAPTURE [n > 0] -> captured { taken := n }
    captured + REFUND [n > 0 and back + n <= taken] { back := back + n }
  })";

const char* const kHeater = R"(
  machine Heater {
    states off, on
    events TICK(d: real in 0..1), SWITCH
    initial off
    var t: real = 20
    off + TICK [t > 18] { t := t - d }
    off + SWITCH [t <= 19] -> on
    on + TICK [t < 22] { t := t + 2 * d }
    on + SWITCH [t >= 21] -> off
  })";

const std::string kRing = R"(
  var token: 0..5 = 0
  machine P[i in 0..5] {
    states idle, waiting, served
    events ASK, ENTER, LEAVE, PASS
    initial idle
    idle + ASK -> waiting
    idle + PASS [token == i] { token := (i + 1) % 6 }
    waiting + ENTER [token == i] -> served
    served + LEAVE -> idle { token := (i + 1) % 6 }
    served + ENTER
  })";

const char* const kServed = "always (P[0].waiting implies eventually P[0].served)";
const char* const kArgued = "induction, and no fair run can go on for ever";

std::string countdown(const char* type, const char* guard, const char* next) {
  return fmt::format(
      "machine M {{ states busy, over; events STEP, END; initial busy; terminal over; var x: {} = 1000\n"
      "busy + STEP [{}] {{ x := {} }}; busy + END -> over }}",
      type, guard, next);
}

}  // namespace

TEST_CASE("inferred invariants prove what plain induction cannot") {
  CHECK(Claim(kSemaphore, "always ((count i in 0..19: P[i].using) <= 3)").method() == "induction");
  CHECK(Claim(kOrder, "always (back <= taken)").method() == "induction");
  CHECK(Claim(kHeater, "always (t > 17 and t < 24)").method() == "induction");
  CHECK(Claim(kRing, "always not (P[1].served and P[4].served)").method() == "induction");
}

TEST_CASE("they hide no counterexample to a claim that is a little too strong") {
  CHECK(Claim(kSemaphore, "always ((count i in 0..19: P[i].using) <= 2)").byInduction().length >= 3U);
  CHECK(Claim(kOrder, "always (back == 0 or back < taken)").byInduction().length >= 2U);
  CHECK(Claim(kHeater, "always (t < 23.99)").byInduction().length >= 5U);
}

TEST_CASE("what is inferred without a solver holds in every state that the stepper reaches") {
  const Budget budget;
  size_t found = 0;
  for (unsigned seed = 0; seed < seeds(150); ++seed) {
    CAPTURE(seed);
    const System system = RandomGoals(seed).system;
    const Layout layout = layOut(system, reach(system.unsettled), false);
    const Term invariant = exclusions(system, layout, budget) && conservationLaws(system, layout, budget);
    found += !invariant.isTrue();
    std::vector<State> states = initialStates(system);
    for (size_t i = 0; i < std::min<size_t>(states.size(), 60); ++i) {
      REQUIRE(evaluate(invariant, states[i]).isTrue());
      for (const Step& step : stepsFrom(system, states[i])) {
        if (!step.fault && std::find(states.begin(), states.end(), step.after) == states.end())
          states.push_back(step.after);
      }
    }
  }
  CHECK(found > 0);
}

TEST_CASE("liveness is proved by what comes to rest, and only under enough fairness") {
  CHECK(Claim(kRing + "\nfor i in 0..5 { fair P[i], P[i].LEAVE }", kServed).method() == kArgued);
  CHECK(Claim(kRing + "\nfor i in 0..5 { fair P[i]; strong fair P[i].LEAVE }", kServed).method() == kArgued);
  const Claim unfair(kRing + "\nfair P", kServed);
  CHECK(judged(*makeIc3(unfair.system), unfair.system, unfair.goal).outcome.witness.value().loop);
}

TEST_CASE("a falling number comes to rest only if it has a floor and falls by whole steps") {
  CHECK(Claim(countdown("int", "x > 0", "x - 1"), "eventually over").method() == kArgued);
  CHECK(Claim(countdown("real", "x > 0", "x - 0.01"), "eventually over").method() == kArgued);
  CHECK_THROWS_AS(Claim(countdown("int", "true", "x - 1"), "eventually over").method(), Undecided);
  CHECK_THROWS_AS(Claim(countdown("real", "x > 0", "x / 2"), "eventually over").method(), Undecided);
}

TEST_CASE("a liveness argument stands only if it is whole and each step follows") {
  const Claim claim(countdown("int", "x > 0", "x - 1"), "eventually over");
  const Certificate right = *claim.byInduction().outcome.certificate;
  const Budget budget;
  CHECK(("\n" + runSmtLib(toSmtLib(right))).find("\nsat") == std::string::npos);
  CHECK(runSmtLib(toSmtLib(right)).find("error") == std::string::npos);

  Certificate wrong = right;
  SECTION("no argument") { wrong.argument.clear(); }
  SECTION("cut short") { wrong.argument.pop_back(); }
  SECTION("a dead end that is none") { wrong.argument = {{Inference::Rule::Stuck}}; }
  SECTION("a case left open") {
    wrong.argument = {{Inference::Rule::Suppose, right.relation->terms->boolean(false)}, {Inference::Rule::Stuck}};
  }
  SECTION("a measure that rises") {
    for (Inference& inference : wrong.argument) {
      if (inference.rule == Inference::Rule::Sinks && inference.term.sort() == Sort::Int)
        inference.term = -inference.term;
    }
  }
  CHECK_FALSE(recheck(wrong, budget));
}

TEST_CASE("a step is followed for as long as it takes to settle, and faults if it never does") {
  const auto chart = [](const char* guard) {
    return fmt::format(
        "machine M {{ events GO; var n: int = 0; initial a; state a {{ states inner }}; states b, c\n"
        "a + GO -> b; b + always [{}] -> b {{ n := n + 1 }}; b + always [else] -> c }}",
        guard);
  };
  const Claim slow(chart("n < 6"), "always (n != 6)");
  CHECK(judged(*makeUnrolling(slow.system, SolverKind::Smt), slow.system, slow.goal).length == 1U);
  CHECK(Claim(chart("n < 6"), "always (n == 0 or n == 6)").byInduction().outcome.proved);
  const Claim endless(chart("n >= 0"), "always not c");
  CHECK(execute(endless.system, endless.byInduction().outcome.witness.value())->faults());
}

}  // namespace fsmcheck
