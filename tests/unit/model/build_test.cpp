// What names, constants, families and formulas come to in a model.
#include <string>

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/text_model.hpp"

namespace fsmcheck::model {
namespace {

using Kind = Formula::Kind;
using Names = std::vector<std::string>;

const std::string kWorld = R"(
  const N = 3
  enum Light { red, green }
  events GO(n: 0..9), C[1..2]
  outputs OK
  var x: 0..3 = 0
  var a: (0..3)[N]
  var light: Light = red
  machine M { states s, t, red; initial s; terminal t; events s }
  machine P[i in 0..N-1] { states idle, busy; initial idle; events TAKE; var v: 0..3 = i; def left = P[(i + N - 1) % N] }
  def next(k) = (k + 1) % N
  def leadsTo(p, q) = always (p implies eventually q)
  def working(machine) = machine.busy
)";

template <class Items>
Names namesOf(const Items& items) {
  Names names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

bool same(const Formula& a, const Formula& b) {
  return a.kind == b.kind && a.atom == b.atom &&
         std::equal(a.operands.begin(), a.operands.end(), b.operands.begin(), b.operands.end(), same);
}

bool meanTheSame(const std::string& a, const std::string& b) {
  const Model model = modelOf(kWorld + "run A { " + a + " }\nrun B { " + b + " }");
  return same(model.queries[0].formula, model.queries[1].formula);
}

/// Its terms are gone with the model, so only its shape and hazards may be read.
Formula formulaOf(const std::string& text) { return modelOf(kWorld + "run A { " + text + " }").queries[0].formula; }

std::string constant(const std::string& text) {
  return modelOf("var r: real = " + text + "\nmachine M { states s; initial s }").slots[1].initial[0].toString();
}

TEST_CASE("constants are exact") {
  CHECK(constant("7 / 2") == "3.5");
  CHECK(constant("-7 div 2") == "-4");
  CHECK(constant("7 % -2") == "-1");
  CHECK(constant("0.1 + 0.2") == "0.3");
  CHECK(constant("4294967296 * 4294967296") == "18446744073709551616");
  CHECK(constant("min(3, 1, 2) + max(1, 2) + abs(-4)") == "7");
  CHECK(constant("sum i in 1..4: i * i") == "30");
  CHECK(constant("count i in 0..9: i % 3 == 0") == "4");
  CHECK(constant("if false and 1 div 0 > 0 then 1 div 0 else 5") == "5");
  std::string chain = "0";
  for (int i = 1; i <= 5000; ++i) chain += (i % 3 == 0 ? " - " : " + ") + std::to_string(i);
  CHECK(constant(chain) == std::to_string(5000 * 5001 / 2 - 3 * 1666 * 1667));
}

TEST_CASE("a def that is used twice is expanded once") {
  std::string text = "def d0 = 1";
  for (int i = 1; i <= 60; ++i) text += fmt::format("\ndef d{0} = d{1} + d{1}", i, i - 1);
  const Model model = modelOf(text + "\nmachine M { states s; initial s; var n: int = d60 }");
  CHECK(model.slots[1].initial[0] == int64_t{1} << 60);
}

TEST_CASE("declarations come in any order") {
  const Model model = modelOf(
      "machine M[i in 1..B] { a + E -> a; initial a; states a }\nconst B = twice(A)\nevents E\ndef twice(k) = 2 * "
      "k\nconst A = 1");
  CHECK(namesOf(model.machines) == Names{"M[1]", "M[2]"});
}

TEST_CASE("names are bare where that is unambiguous") {
  const Model model = modelOf(kWorld);
  CHECK(namesOf(model.events) == Names{"GO", "C[1]", "C[2]", "s", "P[0].TAKE", "P[1].TAKE", "P[2].TAKE"});
  CHECK(namesOf(model.slots) ==
        Names{"M", "P[0]", "P[1]", "P[2]", "x", "a[0]", "a[1]", "a[2]", "light", "P[0].v", "P[1].v", "P[2].v"});
  CHECK(model.slots.back().initial == std::vector<Number>{2});
}

TEST_CASE("an array is filled or listed, row by row") {
  const Model model = modelOf("var g: int[2][2] = [[1, 2], 3]\nmachine M { states s; initial s }");
  std::string values;
  for (size_t i = 1; i < model.slots.size(); ++i)
    values += model.slots[i].name + "=" + model.slots[i].initial[0].toString() + " ";
  CHECK(values == "g[0][0]=1 g[0][1]=2 g[1][0]=3 g[1][1]=3 ");
}

TEST_CASE("each way to name a thing finds it") {
  CHECK(meanTheSame("t", "M.t"));
  CHECK(meanTheSame("t", "M.terminal"));
  CHECK(meanTheSame("state s", "state M.s"));
  CHECK_FALSE(meanTheSame("state s", "event s"));
  CHECK(meanTheSame("red == light", "light == Light.red"));
  CHECK(meanTheSame("P[next(2)].busy", "P[0].busy"));
  CHECK(meanTheSame("P[0].left.busy", "working(P[2])"));
  CHECK(meanTheSame("P.busy", "some i in 0..N-1: P[i].busy"));
  CHECK(meanTheSame("enabled C", "enabled (C[1] or C[2])"));
  CHECK(meanTheSame("enabled(GO(n > x))", "enabled GO(x < n)"));
  CHECK(meanTheSame("once(t)", "once t"));
  CHECK(meanTheSame("a'[1] > 0", "a[1]' > 0"));
  CHECK(meanTheSame("leadsTo(GO, t)", "always (GO implies eventually t)"));
  CHECK(meanTheSame("all i in 0..N-1: i > 0 implies P[i - 1].idle", "P[0].idle and P[1].idle"));
  CHECK(meanTheSame("all i in 1..0: P[i + 7].idle", "true"));
}

TEST_CASE("a formula keeps the shape that its meaning depends on") {
  CHECK(formulaOf("not t or x > 1 and enabled GO").kind == Kind::StateAtom);
  CHECK(formulaOf("x' <= 9").kind == Kind::StepAtom);
  CHECK(formulaOf("GO(n > 3)").kind == Kind::StepAtom);
  CHECK(formulaOf("(count i in 0..2: P[i].TAKE) == 1").kind == Kind::StepAtom);
  CHECK(formulaOf("GO or not GO").kind == Kind::Or);
  CHECK(formulaOf("always (t implies x > 0)").operands[0].premises.size() == 1);
  CHECK(formulaOf("entered t").kind == Kind::StepAtom);
  CHECK(formulaOf("t implies x > 0").kind == Kind::StateAtom);
}

TEST_CASE("a hazard is kept only where evaluation reaches it") {
  CHECK(formulaOf("a[x] > 0").hazards.size() == 1);
  CHECK(formulaOf("a[x] > 0 and x < N").hazards.size() == 1);
  CHECK(formulaOf("x < N and a[x] > 0").hazards.empty());
  CHECK(formulaOf("x == 0 or 6 div x > 1").hazards.empty());
  CHECK(formulaOf("x != 0 implies 6 % x == 0").hazards.empty());
  CHECK(formulaOf("(if x < N then P[x].v else 0) > 0").hazards.empty());
  CHECK(formulaOf("P[x].busy").hazards.size() == 1);
}

TEST_CASE("fairness on a family is for each member") {
  const auto count = [](const std::string& line) { return modelOf(kWorld + line).fairness.size(); };
  CHECK(count("fair P") == 3);
  CHECK(count("fair TAKE, C") == 5);
  CHECK(count("strong fair P[1].TAKE, GO(n == 1), M") == 3);
  CHECK(count("for j in 1..2 { def mine = P[j]; fair mine }") == 2);
}

TEST_CASE("an event or a value named like an operator does not hide it") {
  const Model model =
      modelOf("machine M { states s; initial s; events next; def max = 1 }\nrun R { next(max(max, 2) == 2) }");
  CHECK(model.queries[0].formula.kind == Kind::Next);
  CHECK(model.queries[0].formula.operands[0].atom.isTrue());
}

TEST_CASE("a transition may qualify its names") {
  const Model model = modelOf(R"(events E, "a.b"
    machine A { states s; initial s }
    machine B { states s, t; initial s; outputs OK; listens A.E; B.t + A.E, a.b -> B.s / B.OK })");
  CHECK(model.machines[1].listens == std::vector<uint32_t>{0});
  CHECK(model.transitions[1].source == 1);
  CHECK(model.transitions[1].event == 1);
  CHECK(model.transitions[1].target == 0);
}

TEST_CASE("plain rows share one behaviour") {
  const Model model = modelOf("machine M { states a, b; events E, F; initial a\n a, b + E, F -> a\n a -> b }");
  CHECK(model.transitions.size() == 5);
  CHECK(model.behaviours.size() == 1);
}

TEST_CASE("rows share an action only where nothing tells them apart") {
  const auto behaviours = [](const std::string& row) {
    return modelOf(
               fmt::format("machine M {{ states a; events E, N(x: 0..3); initial a; var x: 0..3\n{0}\n{0}\n}}", row))
        .behaviours.size();
  };
  CHECK(behaviours("a + E { x := 3 - x }") == 1);
  CHECK(behaviours("a + E { x := x + 1 }") == 2);
  CHECK(behaviours("a + E { x := any }") == 2);
  CHECK(behaviours("a + E { x := unknown \"f()\" }") == 2);
  CHECK(behaviours("a + E [x > 0] { x := 0 }") == 2);
  CHECK(behaviours("a + E, N { x := x }") == 3);
}

TEST_CASE("a guard that recurs keeps its own meaning and its own faults") {
  const Model model = modelOf(R"(
    machine M { states a; events E, N(x: 0..3); initial a; var x: 0..3
      a + E, N [x > 0]
      a + E [3 div x > 0]
      a + E [3 div x > 0]
    }
    machine Other { states a; events E; initial a; var x: 0..3; a + E [x > 0] })");
  const std::vector<Behaviour>& all = model.behaviours;
  CHECK(all.at(0).guard.term != all.at(1).guard.term);
  CHECK(all.at(0).guard.term != all.at(4).guard.term);
  CHECK(all.at(2).guard.hazards.at(0).place.location().line == 4);
  CHECK(all.at(3).guard.hazards.at(0).place.location().line == 5);
}

TEST_CASE("a prefix operator may stand before a minus or a parenthesis, unless it is declared") {
  const auto formula = [](const std::string& declarations, const std::string& text) {
    return fmt::format("machine M {{ states a; initial a; var x: -3..3 }}\n{}\ncheck C {{ {} }}\n", declarations, text);
  };
  const auto meansTheSame = [&](const std::string& declarations, const std::string& text, const std::string& plain) {
    const Model model = modelOf(formula(declarations, text) + "check Plain { " + plain + " }");
    return same(model.queries[0].formula, model.queries[1].formula);
  };
  CHECK(meansTheSame("", "always possibly -1 > x", "always possibly (-1 > x)"));
  CHECK(meansTheSame("", "once -x div 2 + 1 > 0 and a", "(once ((-x) div 2 + 1 > 0)) and a"));
  CHECK(meansTheSame("", "initially - 1 in x..2", "initially (-1 in x..2)"));
  CHECK(meansTheSame("", "always (once -1\n > x)", "always once (-1 > x)"));
  CHECK(meansTheSame("", "once(x + 1) * 2 > 0", "once ((x + 1) * 2 > 0)"));
  CHECK(meansTheSame("", "next once(x) > 0", "next once (x > 0)"));
  CHECK(meansTheSame("var once: 0..3", "always once -1 > x", "always (once) - 1 > x"));
  CHECK(meansTheSame("def once(k) = k + 1", "always once(x) > 0", "always x + 1 > 0"));
  CHECK(meansTheSame("", "always (all next in 2..2: next -1 > x)", "always 1 > x"));
  CHECK_THROWS_AS(modelOf(formula("", "next -1 > x")), InputError);
  CHECK_THROWS_AS(modelOf(formula("", "once(a) == a")), InputError);
}

}  // namespace
}  // namespace fsmcheck::model
