// The rules for a step, seen through the steps that leave a small spec's first state.
#include "lower/lower.hpp"

#include <set>
#include <string>

#include "support/catch.hpp"
#include "support/text_model.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

using Steps = std::set<std::string>;

/// Each as its event, what it changes and its outputs, or as its event and its fault.
Steps firstSteps(const std::string& text) {
  const model::Model model = modelOf(text);
  const System system = lower(model);
  const State start = initialStates(system).at(0);
  Steps steps;
  for (const Step& step : stepsFrom(system, start)) {
    std::string line = step.event == kNone ? "-" : model.events[step.event].name;
    if (step.fault) line += " faults: " + step.fault->message;
    for (size_t i = 0; !step.fault && i < start.size(); ++i) {
      if (step.after[i] == start[i]) continue;
      const Number& value = step.after[i];
      line += " " + (i < model.machines.size() ? model.machines[i].states[value.small()].name
                                               : model.slots[i].name + "=" + value.toString());
    }
    for (size_t i = 0; !step.fault && i < step.outputs.size(); ++i) line += " /" + model.outputs[step.outputs[i]].name;
    steps.insert(line);
  }
  return steps;
}

std::string oneMachine(const std::string& transitions) {
  return "machine M { states s, a, b, c, d; events E, F; outputs OK; initial s\n"
         "var x: 0..3 = 0; var y: 0..3 = 2; var v: (0..3)[3] = [1, 2, 3]\n" +
         transitions + "\n}";
}

Steps alone(const std::string& transitions) { return firstSteps(oneMachine(transitions)); }
Steps doing(const std::string& action) { return alone("s + E { " + action + " }"); }

TEST_CASE("the first tier with an enabled transition wins") {
  CHECK(alone("s + E -> a; * + E -> b; s + else -> c; * + else -> d") == Steps{"E a", "F c"});
  CHECK(alone("s + E [x > 0] -> a; * + E -> b; s + else -> c") == Steps{"E b", "F c"});
  CHECK(alone("* + E [x > 0] -> b; s + else [x > 0] -> c; * + else -> d") == Steps{"E d", "F d"});
  CHECK(alone("s + E -> a; s + E [y > 0] -> b; s + E [else] -> c") == Steps{"E a", "E b"});
  CHECK(alone("s + E [x > 0] -> a; s + E [else] -> b; * + E -> c") == Steps{"E b"});
  CHECK(alone("s [x > 0] -> a; * -> b; s + else [x > 0] -> c") == Steps{"- b"});
  CHECK(alone("terminal s; * + else -> a; * -> b").empty());
}

TEST_CASE("a guard faults only when its tier is consulted") {
  CHECK(alone("s + E [1 div x > 0] -> a; s + E -> b; * + E -> c") == Steps{"E faults: division by zero"});
  CHECK(alone("s + E [y > 0] -> a; * + E [1 div x > 0] -> b") == Steps{"E a"});
  CHECK(alone("s + E [y > 2] -> a; * + E [v[y + 1] > 0] -> b") == Steps{"E faults: index 3 is outside 0..2 of 'v'"});
  CHECK(alone("s + E [y < 2 and 1 div x > 0] -> a; s + E [else] -> b") == Steps{"E b"});
}

TEST_CASE("a shared event needs every machine that names it, unless that one listens") {
  const auto both = [](const std::string& first, const std::string& second) {
    return firstSteps("events E, F; var x: 0..3 = 0; var v: bool[2] = false\nmachine A { states a0, a1; initial a0; " +
                      first + " }\nmachine B { states b0, b1; initial b0; " + second + " }");
  };
  CHECK(both("a0 + E -> a1", "b0 + E -> b1") == Steps{"E a1 b1"});
  CHECK(both("a0 + E -> a1", "b1 + E -> b0").empty());
  CHECK(both("a0 + E -> a1", "b0 + E [false] -> b1").empty());
  CHECK(both("a0 + E -> a1", "listens E, F; b1 + E -> b0") == Steps{"E a1"});
  CHECK(both("a0 + E -> a1", "b0 + else -> b1") == Steps{"E a1"});
  CHECK(both("a0 + E -> a1", "listens F; b0 + else -> b1") == Steps{"E a1", "F b1"});
  CHECK(both("a0 + E [1 div x > 0] -> a1", "b1 + E -> b0").empty());
  CHECK(both("a0 + E { x := 1 }", "b0 + E { v[x] := true }") == Steps{"E x=1 v[0]=1"});
  CHECK(both("a0 + E { v[x] := true }", "b0 + E { v[1 - x] := true; if x > 0 { v[0] := true } }") ==
        Steps{"E v[0]=1 v[1]=1"});
  CHECK_THAT(*both("a0 + E { x := x }", "b0 + E { x := 0 }").begin(), Catch::Matchers::StartsWith("E faults"));
}

TEST_CASE("statements run in order") {
  CHECK(doing("x := y; y := x + 1") == Steps{"E x=2 y=3"});
  CHECK(doing("x := 1; if x == 1 { y := 0 } else { y := 1 }") == Steps{"E x=1 y=0"});
  CHECK(doing("if y > 2 { x := 1 } else if y > 1 { x := 2; output OK }; y := x + 1") == Steps{"E x=2 y=3 /OK"});
  CHECK(doing("v[y] := 0; x := v[2] + v[x]") == Steps{"E x=1 v[2]=0"});
  CHECK(doing("for i in 0..1 { v[i] := v[i + 1] }") == Steps{"E v[0]=2 v[1]=3"});
  CHECK(alone("s + E -> a { if s { x := 1 } }") == Steps{"E a x=1"});
}

TEST_CASE("any") {
  CHECK(doing("x := any; y := x") == Steps{"E y=0", "E x=1 y=1", "E x=2", "E x=3 y=3"});
  CHECK(doing("x := any in 1..y") == Steps{"E x=1", "E x=2"});
  CHECK(doing("x := any in y..y + 2") == Steps{"E x=2", "E x=3", "E faults: 4 is outside 0..3, the range of 'x'"});
  CHECK(doing("x := any in y..x") == Steps{"E faults: the range of 'any' is empty"});
  CHECK(firstSteps("machine M { states s; initial s; var n: int = 7; s -> s { n := any in n + 1..n + 2 } }") ==
        Steps{"- n=8", "- n=9"});
}

TEST_CASE("an action faults where it goes wrong, even if a later statement would mend it") {
  CHECK(doing("x := y + 2; x := 0") == Steps{"E faults: 4 is outside 0..3, the range of 'x'"});
  CHECK(doing("v[x - 1] := 0") == Steps{"E faults: index -1 is outside 0..2 of 'v'"});
  CHECK(doing("v[3] := 0") == Steps{"E faults: index 3 is outside 0..2 of 'v'"});
  CHECK(doing("if x > 0 { y := 9 }") == Steps{"E"});
  CHECK(firstSteps("machine M { states s; initial s; var g: bool[2][2] = false; var k: 0..2 = 2; s -> s { g[0][k] := "
                   "true } }") == Steps{"- faults: index 2 is outside 0..1 of 'g'"});
}

TEST_CASE("a variable of a machine that an index picks") {
  CHECK(firstSteps(R"(var k: 0..3 = 2
    machine P[i in 0..2] { states s; initial s; var n: 0..9 = i; s [i == 0] -> s { P[k].n := P[k - 1].n + 5 } })") ==
        Steps{"- P[2].n=6"});
}

TEST_CASE("a fault that the guard rules out leaves no hazard") {
  for (const char* safe : {"s + E [x < 3] { x := x + 1 }", "s + E { x := (x + 1) % 4 }", "s + E { x := min(x + 1, 3) }",
                           "s + E { if x > 0 { x := x - 1 } }", "s + E [x == 3] -> a; s + E [else] { x := x + 1 }",
                           "s + E [x < 3 and v[x] < 3] { v[x] := v[x] + 1 }", "s + E [x <= y] { x := any in x..y }"}) {
    CAPTURE(safe);
    CHECK_FALSE(mayFault(lower(modelOf(oneMachine(safe)))));
  }
  CHECK(mayFault(lower(modelOf(oneMachine("s + E [x <= 3] { x := x + 1 }")))));
}

}  // namespace
}  // namespace fsmcheck
