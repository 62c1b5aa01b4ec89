// JADE's FSMBehaviour.
#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

/// The statements start on line 2, in a constructor that has registered the states A (first), B and Z (last).
std::string behaviour(const std::string& statements, const std::string& members = "") {
  return R"(class M extends FSMBehaviour { M(int n) { registerFirstState(b, "A"); registerState(b, "B"); registerLastState(b, "Z");)"
         "\n" +
         statements + "\n}\n" + members + "}";
}

Lines transitionsOf(const std::string& statements, const std::string& members = "") {
  return Reading("M.java", behaviour(statements, members)).transitions();
}

TEST_CASE("the calls on a variable build a machine") {
  const Reading read("Seller.java",
                     "class Seller extends Agent { // caf\xE9\n"
                     R"(
    static final String A = "ask", B = "bid" + 1;
    void setup() {
      FSMBehaviour fsm = new FSMBehaviour(this) { public int onEnd() { return 0; } };
      fsm.registerFirstState(new OneShotBehaviour() { public void action() { String A = "no"; } }, A);
      fsm.registerLastState(new Done(), B);
      // fsm.registerTransition(A, A, 7);
      fsm.registerTransition(A, B, -1);
      fsm.registerDefaultTransition(A, A, new String[] {A});
      fsm.registerTransition(B, A, 0x10);
    }
  })");
  CHECK(read.format() == "JADE");
  CHECK(read.file().machines[0].name.text == "Seller");
  CHECK(read.initial() == "ask");
  CHECK(read.terminal() == "bid1");
  CHECK(read.transitions() == Lines{R"(ask + "-1" -> bid1)", "ask + else -> ask"});
  CHECK(read.transitionLines() == std::vector<uint32_t>{9, 10});
  CHECK(read.body().events.back().name.text == "other");
  CHECK(read.messages() == Lines{"11: this transition is dead: 'bid1' is a last state"});
}

TEST_CASE("a later registration replaces an earlier one, however the event is spelled") {
  const Reading read("M.java",
                     behaviour(R"(registerTransition("A", "B", ACLMessage.AGREE);
    registerTransition("A", "Z", ONE);
    registerTransition("A", "B", ACLMessage.REFUSE);
    registerTransition("B", State.Z.name(), Exit.LATE.ordinal());
    registerDefaultTransition("B", "A"); deregisterDefaultTransition("B");)",
                               "final int ONE = 3 - 2; enum State { Z } enum Exit { OK, /* c */ BAD, LATE }"));
  CHECK(read.transitions() == Lines{"A + 1 -> Z", R"(A + "ACLMessage.REFUSE" -> B)", "B + 2 -> Z"});
  CHECK(read.messages() == Lines{"2: line 3 replaces this transition"});
}

TEST_CASE("helper methods and loops over listed values are followed") {
  const Reading read(
      "M.java",
      behaviour("link(\"A\", 1);\nfor (String s : ALL) link(s, 2);",
                R"(String[] ALL = {"A", "B"}; void link(String from, int on) { registerTransition(from, "Z", on); })"));
  CHECK(read.transitions() == Lines{"A + 1 -> Z", "A + 2 -> Z", "B + 2 -> Z"});
  CHECK(read.transitionLines() == std::vector<uint32_t>{2, 3, 3});
}

TEST_CASE("what depends on the run is unknown") {
  CHECK(transitionsOf("registerTransition(\"A\", \"B\", 1);\nif (n > 0) registerTransition(\"A\", \"Z\", 1);") ==
        Lines{"A + 1 -> B", R"(A + 1 [unknown "line 3 has run"] -> Z)"});
  CHECK(transitionsOf("if (n > 0) return;\nregisterTransition(\"A\", \"Z\", 1);") ==
        Lines{R"(A + 1 [unknown "line 3 has run"] -> Z)"});
  CHECK(transitionsOf(R"(registerTransition("A", "B", 1); registerTransition("B", "Z", n);)") ==
        Lines{"A + 1 -> B", R"(B + 1, other [unknown "line 2 names this event"] -> Z)"});
  CHECK(transitionsOf("",
                      R"(class S extends OneShotBehaviour { void onStart() { registerTransition("A", "Z", 1); } })") ==
        Lines{R"(A + 1 [unknown "line 4 has run"] -> Z)"});
  CHECK(transitionsOf("", R"(void stop() { forceTransitionTo("Z"); })") ==
        Lines{R"(* [unknown "line 4 forces a transition"] -> Z)"});
  CHECK(transitionsOf(R"(registerTransition("B", "A", 1); if (n > 0) registerLastState(b, "B");)") ==
        Lines{"B + 1 -> A", R"(B [unknown "line 2 has run"] -> B_end)"});
}

TEST_CASE("superclasses and constants are read from the files around") {
  const std::string text =
      "package app.agents; import app.Codes; import static app.Codes.*;\n"
      "class Sub extends Base { Sub() { registerTransition(FIRST, LAST, Codes.Exit.BAD.ordinal()); } }";
  const Folder folder;
  const std::string path = folder / "app/agents/Sub.java";
  CHECK(refusal(path, text) == "2: states and transitions may be inherited from Base, whose source is not found");

  folder.write("app/Codes.java", R"(package app; interface Codes { String LAST = "Z"; enum Exit { OK, BAD } })");
  folder.write("app/agents/Base.java", R"(package app.agents; class Base extends FSMBehaviour {
    static final String FIRST = "A";
    Base() { registerFirstState(b, FIRST); registerLastState(b, "Z"); registerTransition("A", "A", 0); } })");
  const Reading read(path, text);
  CHECK(read.transitions() == Lines{"A + 0 -> A", "A + 1 -> Z"});
  CHECK(read.messages().empty());
}

TEST_CASE("a constant whose source is not found goes by its name") {
  const Reading read("M.java", behaviour(R"(registerTransition("A", "Y", Codes.OK);)"));
  CHECK(read.transitions() == Lines{R"(A + "Codes.OK" -> Y)"});
  REQUIRE(read.messages().size() == 2);
  CHECK(read.messages()[1] == "2: the state 'Y' is never registered, so JADE throws on the way into it");
}

TEST_CASE("each FSMBehaviour of a file is a machine") {
  const std::string text = R"(class Two extends Agent { void setup() {
    FSMBehaviour outer = new FSMBehaviour(), inner = new FSMBehaviour() {{ registerFirstState(b, "I"); }};
    inner.registerTransition("I", "I", 0);
    outer.registerFirstState(inner, "O");
  } })";
  CHECK(refusal("Two.java", text) == "2: this file holds 2 machines");
  CHECK(Reading("Two.java", text, {.machine = "inner"}).transitions() == Lines{"I + 0 -> I"});
  CHECK(Reading("Two.java", text, {.machine = "outer"}).states() == "O");
}

TEST_CASE("what cannot be known is refused at its line") {
  const auto refusalOf = [](const std::string& statements, const std::string& members = "") {
    return refusal("M.java", behaviour(statements, members));
  };
  const std::string unknownState = "2: registerTransition is given a state that is known only at run time";
  CHECK(refusalOf(R"(registerTransition(next(), "B", 1);)") == unknownState);
  CHECK(refusalOf(R"(String s = "A"; s = "B"; registerTransition(s, "B", 1);)") == unknownState);
  CHECK(refusalOf(R"(registerTransition(P, "B", 1);)", "String P = Q + Q, Q = P + P;") == unknownState);
  CHECK(refusalOf(R"(if (n > 0) deregisterState("B");)") ==
        "2: deregisterState changes the machine at run time, which is not supported");
  CHECK(refusalOf(R"(registerTransition("A", "B", 1;)") == "2: syntax error: expected ')'");
  CHECK(refusalOf("FSMBehaviour f = new FSMBehaviour(); f.registerFirstState(b, \"A\");\nf = new FSMBehaviour();") ==
        "3: this variable holds a second FSMBehaviour");
  CHECK(refusal("M.java", "class M {}") == "1: this file builds no FSMBehaviour");
}

}  // namespace
}  // namespace fsmcheck::testing
