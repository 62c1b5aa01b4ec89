// Statecharts and free choices, from text to answers.
#include <string>

#include <fmt/core.h>

#include "check/loaded_spec.hpp"
#include "fsmcheck/info.hpp"
#include "fsmcheck/sim.hpp"
#include "random_chart.hpp"
#include "support/catch.hpp"

namespace fsmcheck {
namespace {

std::string textOf(const Value& value) {
  std::string text = value.text;
  for (const Value& item : value.items) text += (text.empty() ? "" : "+") + item.text;
  return text;
}

/// The machines' states and the variables after the events, as `a+b 3`.
std::string after(const std::string& spec, const std::string& events) {
  Simulation simulation(Spec::parse(spec));
  for (const std::string& event : splitEvents(events)) {
    if (simulation.take(event) != Simulation::Outcome::Taken) return "no " + event;
  }
  const Trace trace = simulation.trace();
  std::string text;
  for (const Value& value : trace.states.back()) text += (text.empty() ? "" : " ") + textOf(value);
  return text;
}

Result ask(const std::string& spec, QueryKind kind, const std::string& formula) {
  return Spec::parse(spec).ask({"q", kind, formula});
}
Verdict reach(const std::string& spec, const std::string& formula) {
  return ask(spec, QueryKind::Reach, formula).verdict;
}
Verdict check(const std::string& spec, const std::string& formula) {
  return ask(spec, QueryKind::Check, formula).verdict;
}

std::string errorOf(const std::string& spec) {
  try {
    Spec::parse(spec);
  } catch (const InputError& error) {
    return error.diagnostics().front().message;
  }
  return "no error";
}

std::string machine(const std::string& body) { return "machine M {\n events E, F\n" + body + "\n}\n"; }

TEST_CASE("each priority has its own rule for a parallel state's transition") {
  const std::string chart =
      "parallel P { state A { states a, b }; state B }; var n: 0..1 = 0; a + E -> b; P + E { n := 1 }";
  CHECK(after(machine(chart), "E") == "B+b 0");
  CHECK(after(machine("priority xstate;" + chart), "E") == "B+b 0");
  CHECK(after(machine("priority scxml;" + chart), "E") == "B+b 1");
}

TEST_CASE("by default a state's transitions are a free choice, in each region") {
  const std::string chart =
      "parallel P { state A { states a0, a1, a2 }; state B { states b0, b1, b2 } }; var n: 0..2 = 0\n"
      "a0 + E -> a1 { n := n + 1 }; a0 + E -> a2; b0 + E -> b1 { n := n + 1 }; b0 + E -> b2";
  CHECK(inspect(Spec::parse(machine(chart))).reachable == 5);
  CHECK(inspect(Spec::parse(machine("priority scxml;" + chart))).reachable == 2);
}

TEST_CASE("else comes after a parent's transition, unless a foreign priority puts it in order") {
  const std::string chart = "state P { states a, b }; states c; a + else -> b; P + E -> c";
  CHECK(after(machine(chart), "E") == "c");
  CHECK(after(machine(chart), "F") == "b");
  CHECK(after(machine("priority xstate;" + chart), "E") == "b");
}

TEST_CASE("XState's departures from SCXML") {
  const std::string across =
      "parallel P { entry { n := n + 1 }; state A { states a }; state B { states b, c } }\n"
      "var n: 0..9 = 0; a + E -> c";
  CHECK(after(machine("priority xstate;" + across), "E") == "a+c 1");
  CHECK(after(machine("priority scxml;" + across), "E") == "a+c 2");

  const std::string nested =
      "parallel P { parallel Q { state R { states a; final f } } }; states z\n"
      "a + E -> f; P + done -> z";
  CHECK(after(machine("priority xstate;" + nested), "E") == "z");
  CHECK(after(machine("priority scxml;" + nested), "E") == "f");

  const std::string idle = "states a, b; outputs O; a + E -> b; b + always / O; b + F -> a";
  CHECK(after(machine("priority xstate;" + idle), "E,F,E") == "b");
  CHECK(reach(machine("priority scxml;" + idle), "b") == Verdict::Fault);
}

TEST_CASE("within keeps the source, and resets what lies in it") {
  const std::string chart =
      "state P { entry { n := n + 1 }; states a, b }; var n: 0..9 = 0; initial b\n"
      "P + E -> within P; P + F -> P";
  CHECK(after(machine(chart), "E") == "a 1");
  CHECK(after(machine(chart), "F") == "a 2");
}

TEST_CASE("a machine stops in a top-level final state, or once a terminal state is done") {
  const std::string chart =
      "parallel P { state A { states a; final f }; state B { states b; final g } }\n"
      "a + E -> f; b + F -> g; * + E -> P";
  CHECK(reach(machine(chart), "terminal") == Verdict::None);
  CHECK(check(machine(chart + "; terminal P"), "always (terminal iff (f and g))") == Verdict::None);
  CHECK(after(machine(chart + "; terminal P"), "E,F,E") == "no E");
  CHECK(reach(machine(chart + "; terminal P"), "deadlock") == Verdict::None);
}

TEST_CASE("several initial states are entered together only in different regions") {
  const std::string chart = "parallel P { state A { states a, b }; state B { states c, d } }; states z; ";
  CHECK(after(machine(chart + "initial b, d"), "") == "b+d");
  CHECK(inspect(Spec::parse(machine(chart + "initial b, z"))).reachable == 2);
}

TEST_CASE("formulas name timeouts, done events and internal events") {
  const std::string spec = machine(
      "internal events R; state P { states a; final f }; states y, z\n"
      "a + after 5 -> f; P + done -> y { raise R }; y + R -> z");
  CHECK(check(spec, R"(initially ("after.5.a" and "done.P" and R and next z))") == Verdict::None);
  CHECK_THROWS_AS(after(spec, "R"), InputError);
}

TEST_CASE("regions take silent transitions one at a time") {
  const std::string chart = "parallel P { state A { states a, b }; state B { states c, d } }; a -> b; c -> d";
  const Info info = inspect(Spec::parse(machine(chart)));
  CHECK(info.reachable == 4);
  CHECK(info.depth == 2);
}

TEST_CASE("statecharts share events, and one machine's step triggers another's eventless transition") {
  const std::string spec = R"(
    events GO
    var open: bool = false
    machine Gate { states shut, up; initial shut; shut + GO -> up { open := true }; up + GO -> up }
    machine Car[i in 0..1] {
      parallel P { state A { states a, b }; state B { states c, d }; state W { states waits, drives } }
      a + GO -> b
      c + GO -> d
      waits + always [open] -> drives
    })";
  CHECK(after(spec, "GO") == "up b+d+drives b+d+drives true");
  CHECK(after(spec, "GO,GO") == "no GO");
  CHECK(Spec::parse(spec).loaded().system.settlesWithin == 1);
}

TEST_CASE("fairness applies to a region's events") {
  const std::string chart = "parallel P { state A { states a, b }; state B }; a + E -> b; B + F";
  CHECK(check(machine(chart), "eventually b") == Verdict::Found);
  CHECK(check(machine(chart + "; fair E"), "eventually b") == Verdict::None);
}

TEST_CASE("a step that cannot run to completion is a fault with its trace") {
  const Result loops =
      ask(machine("states a, b, c; a + E -> b; b + always -> c; c + always -> b"), QueryKind::Reach, "c");
  REQUIRE(loops.verdict == Verdict::Fault);
  CHECK(loops.trace->steps.size() == 1);
  CHECK(loops.trace->fault->message.find("never settles") != std::string::npos);

  const Result floods = ask(machine("states a, b; a + E { raise E; raise E }"), QueryKind::Reach, "b");
  REQUIRE(floods.verdict == Verdict::Fault);
  CHECK(floods.trace->fault->message == "more than 64 raised events wait at once");
}

TEST_CASE("a fault in the start is an input error, however many values the start has") {
  CHECK(errorOf(machine("states a; a + always -> a")) == "the machine may never settle as it starts");
  CHECK(errorOf(machine("states a; var n: int = 0; a + always [unknown \"more\"] { n := n + 1 }")) ==
        "the machine may never settle as it starts");
  CHECK(errorOf(machine("var n: 0..1 = 1; state a { entry { n := n + 1 } }")) ==
        "the machine faults as it starts: 2 is outside 0..1, the range of 'n'");
  const std::string wide =
      "var x: int; var n: 0..9 = 0; states a, b; a + always [x >= 0 and x <= {}] -> b {{ n := x }}";
  CHECK(errorOf(machine(fmt::format(fmt::runtime(wide), 9))) == "no error");
  CHECK(errorOf(machine(fmt::format(fmt::runtime(wide), 10))).starts_with("the machine faults as it starts"));
}

TEST_CASE("a statechart's mistakes are named") {
  CHECK(errorOf(machine("states a, b; a + E -> a, b")) == "'a' and 'b' cannot be entered together");
  CHECK(errorOf(machine("state P { states a; initial b }; states b")) == "'b' does not lie within 'P'");
  CHECK(errorOf(machine("state P { states a; history H }; H + E -> a")) ==
        "'H' is a history state, which is never active");
  CHECK(errorOf(machine("state P { states a }; a + done -> a")) == "'a' has no children, so it is never done");
  CHECK(errorOf(machine("final f { states a }")) == "'f' is a final state, so it cannot hold others");
  CHECK(errorOf(machine("events N(n: 0..1); states a; a + E { raise N }")) ==
        "'N' has an index or arguments, so it cannot be raised");
}

TEST_CASE("thirty regions lower to a part each, and settle in one firing") {
  std::string regions;
  std::string transitions;
  for (int i = 0; i < 30; ++i) {
    regions += fmt::format("state R{0} {{ states a{0}, b{0}, c{0} }}\n", i);
    transitions += fmt::format("a{0} + E -> b{0}; b{0} + always -> c{0}; c{0} + F -> a{0}\n", i);
  }
  const Spec spec = Spec::parse(machine("parallel P {\n" + regions + "}\n" + transitions));
  const System& system = spec.loaded().system;
  CHECK(system.actions[0].parts.size() == 30);
  CHECK(system.actions[0].parts[7].moves.size() == 1);
  CHECK(system.settlesWithin == 1);
  CHECK(inspect(spec).reachable == 2);
}

TEST_CASE("a plain transition of a statechart is a single firing") {
  const Spec spec =
      Spec::parse(machine("state P { entry { n := 1 }; states a, b }; var n: 0..1 = 0; a + E -> b; P + F -> P"));
  CHECK(spec.loaded().system.unsettled.isFalse());
  CHECK(spec.loaded().system.variables.size() == 2);
}

TEST_CASE("an unknown guard may be true or false, and a witness says which it needs") {
  const std::string spec = machine("states a, b, c; initial a; terminal c\na + E -> b\nb + F [unknown \"ok\"] -> c");
  const Result passes = ask(spec, QueryKind::Reach, "c");
  REQUIRE(passes.verdict == Verdict::Found);
  CHECK(passes.trace->steps[0].assumptions.empty());
  REQUIRE(passes.trace->steps[1].assumptions.size() == 1);
  CHECK(passes.trace->steps[1].assumptions[0].message == "'ok' is true");
  CHECK(passes.trace->steps[1].assumptions[0].location.line == 5);

  const Result sticks = ask(spec, QueryKind::Reach, "deadlock");
  REQUIRE(sticks.verdict == Verdict::Found);
  REQUIRE(sticks.trace->steps.at(0).assumptions.size() == 1);
  CHECK(sticks.trace->steps[0].assumptions[0].message == "'ok' is false");

  const Info info = inspect(Spec::parse(spec));
  CHECK(info.reachable == 3);
  REQUIRE(info.freeChoices.size() == 1);
  CHECK(info.freeChoices[0].message == "ok");
}

TEST_CASE("an unknown is chosen afresh after any machine's step, and after each micro-step") {
  const std::string two =
      machine("states a; initial a; a + E [unknown \"u\"]") + "machine N { states n; initial n; n -> n }";
  CHECK(check(two, "always ((enabled E and not E) implies next enabled E)") == Verdict::Found);

  const std::string loop = machine(
      "states a, b; var n: 0..2 = 0; a + E -> b\n"
      "b + always [n < 2 and unknown \"more\"] { n := n + 1 }");
  CHECK(reach(loop, "n == 1") == Verdict::Found);

  const Result start = ask(machine("states a, b; a + always [unknown \"u\"] -> b"), QueryKind::Reach, "b");
  REQUIRE(start.verdict == Verdict::Found);
  CHECK(start.trace->assumptions.size() == 1);
}

TEST_CASE("an unknown in an action or an initial value is any value") {
  const std::string spec = machine(
      "states a, b; initial a; var x: 0..3 = 0; var y: bool = unknown \"y0\"\n"
      "a + E -> b { if unknown \"c\" { x := unknown \"v\" } }");
  CHECK(inspect(Spec::parse(spec)).reachable == 10);
  const Result result = ask(spec, QueryKind::Reach, "x == 3");
  CHECK(result.trace->steps.at(0).assumptions.size() == 2);
  CHECK(result.trace->assumptions.empty());
  CHECK(ask(spec, QueryKind::Reach, "y").trace->assumptions.size() == 1);
}

TEST_CASE("possibly is unknown just where a free choice decides it") {
  const std::string base = "states a, b, c; initial a; a + E [unknown \"u\"] -> b; ";
  CHECK(check(machine(base + "b + E -> a"), "always possibly a") == Verdict::None);
  CHECK(check(machine(base + "b + E -> a"), "always possibly b") == Verdict::Unknown);
  CHECK(check(machine(base), "always possibly a") == Verdict::Unknown);
  CHECK(check(machine(base + "a + F -> b"), "always possibly a") == Verdict::Found);
  CHECK(check(machine(base + "a + F -> b"), "always possibly b") == Verdict::None);
  CHECK(check(machine(base), "always possibly c") == Verdict::Found);
}

TEST_CASE("the engines agree on random statecharts") {
  size_t compared = 0;
  for (uint32_t seed = 0; seed < testing::chartCount(24); ++seed) {
    const testing::RandomChart chart(seed);
    if (chart.states.size() > 20) continue;  // The solvers would take seconds.
    const std::string text = chart.text(seed % 3 == 0 ? "" : seed % 3 == 1 ? "priority scxml" : "priority xstate");
    if (errorOf(text) != "no error") continue;
    const Spec spec = Spec::parse(text);
    const Question question{"q", QueryKind::Reach, fmt::format("s{}", 1 + seed % (chart.states.size() - 1)), 3};
    INFO("seed " << seed << "\n" << text);
    const Result searched = spec.ask(question, {.engine = EngineChoice::Explicit, .shortest = true});
    for (const EngineChoice engine : {EngineChoice::Sat, EngineChoice::Smt}) {
      const Result solved = spec.ask(question, {.engine = engine, .shortest = true});
      REQUIRE(solved.verdict == searched.verdict);
      if (solved.trace) REQUIRE(solved.trace->steps.size() == searched.trace->steps.size());
    }
    ++compared;
  }
  CHECK(compared > 2);
}

}  // namespace
}  // namespace fsmcheck
