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

TEST_CASE("counted loops, arrays and variable arguments are followed") {
  CHECK(transitionsOf(R"(String[] s = {"A", "B", "Z"};
    for (int i = 0; i < s.length - 1; i++) registerTransition(s[i], s[i + 1], i * 2);)") ==
        Lines{"A + 0 -> B", "B + 2 -> Z"});
  CHECK(transitionsOf(R"(for (int i = 4; i >= 0; i -= 4) registerTransition("A", "B", i);)") ==
        Lines{"A + 4 -> B", "A + 0 -> B"});
  CHECK(transitionsOf(R"(quit("A", "B");)", R"(void quit(String... all) {
    for (String s : all) registerDefaultTransition(s, "Z"); })") == Lines{"A + else -> Z", "B + else -> Z"});
}

TEST_CASE("forEach over listed values is a loop") {
  for (const std::string all :
       {R"(List.of("A", "B"))", R"(Stream.of("A", "B"))", "Arrays.stream(ARRAY)", "LIST", "LIST.stream()"}) {
    CAPTURE(all);
    CHECK(transitionsOf(all + R"(.forEach(s -> registerTransition(s, "Z", 1));)",
                        R"(String[] ARRAY = {"A", "B"}; List<String> LIST = new ArrayList<>(List.of("A", "B"));)") ==
          Lines{"A + 1 -> Z", "B + 1 -> Z"});
  }
  CHECK(transitionsOf("all.forEach(s -> registerTransition(\"A\", \"Z\", 1));\nregisterTransition(\"A\", \"B\", 1);") ==
        Lines{"A + 1 [else] -> B", R"(A + 1 [unknown "line 2 has run"] -> Z)"});
}

TEST_CASE("a table is followed wherever it goes, unless it or a row may be changed") {
  const auto program = [](const std::string& code) {
    return behaviour(R"(String[][] t = {{"A", new String("B")}}; )" + code,
                     R"(void link(String row[]) { registerDefaultTransition(row[0], row[1]); }
                        void flip(String[] row) { row[1] = "Z"; })");
  };
  const std::string loop = "for (String[] row : t) link(row);";
  for (const std::string& code :
       Lines{loop, "System.out.println(Arrays.toString(t)); " + loop,
             "for (int i = 0; i < t.length; i++) registerDefaultTransition(t[i][0], t[i][1]); link(t[0]);",
             "String[] row = t[0]; link(row);"}) {
    CAPTURE(code);
    CHECK(Reading("M.java", program(code)).transitions() == Lines{"A + else -> B"});
  }
  for (const std::string change : {R"(t[0][1] = "Z";)", R"(for (String[] r : t) r[1] = "Z";)", "flip(t[0]);",
                                   R"(String[] r = t[0]; r[1] = "Z";)"}) {
    CAPTURE(change);
    CHECK(refusal("M.java", program(change + loop)) ==
          "4: registerDefaultTransition is given a state that is known only at run time");
  }
}

TEST_CASE("a call goes to an overload or to FSMBehaviour's own method, as in Java") {
  const std::string byEvent =
      "enum E { X } void registerTransition(String a, String b, E e) { registerTransition(a, b, e.ordinal()); }";
  CHECK(transitionsOf(R"(registerTransition("A", "B", E.X); registerTransition("A", "Z", -1);)", byEvent) ==
        Lines{"A + 0 -> B", R"(A + "-1" -> Z)"});
  CHECK(transitionsOf("registerTransition(S.A, S.B, 1);", R"(enum S { A, B }
    void registerTransition(Enum<?> a, Enum<?> b, int e) { registerTransition(a.name(), b.name(), e); })") ==
        Lines{"A + 1 -> B"});
  CHECK(transitionsOf(R"(registerTransition("A", "B", 1, 2); registerTransition("B", "Z", 3);)",
                      "void registerTransition(String a, String b, int... all) { for (int e : all) "
                      "registerTransition(a, b, e); }") == Lines{"A + 1 -> B", "A + 2 -> B", "B + 3 -> Z"});
  CHECK(refusal("M.java", behaviour(R"(registerTransition("A", "B", Codes.next());)", byEvent)) ==
        "2: it is not clear whether this calls FSMBehaviour's registerTransition or an overload");
}

TEST_CASE("an inner class of a library's may call the machine around it") {
  const std::string body = R"(() { public void run() { registerTransition("A", "Z", 1); } });)";
  CHECK(transitionsOf("later(new TimerTask" + body) == Lines{R"(A + 1 [unknown "line 2 has run"] -> Z)"});
  CHECK(Reading("M.java", behaviour("later(new AchieveREInitiator" + body), {.machine = "1"}).transitions().empty());
}

TEST_CASE("what only a library or generated code calls still counts") {
  const auto transitionsWith = [](const std::string& step) {
    const Folder folder;
    folder.write("Step.java", step);
    return Reading(folder / "M.java", behaviour("new Step(this); later(Step::new);")).transitions();
  };
  const std::string call = R"( { fsm.registerTransition("A", "Z", 1); } })";
  const std::string keeps = " { FSMBehaviour fsm; Step(FSMBehaviour f) { fsm = f; } ";
  for (const std::string& step :
       {"class Step extends AchieveREInitiator" + keeps + "void handleInform(ACLMessage m)",
        "class Step implements ActionListener" + keeps + "public void actionPerformed(ActionEvent e)",
        "class Step extends FSMBehaviour" + keeps + "void handleInconsistentFSM(String s, int e)",
        std::string("@AllArgsConstructor class Step { final FSMBehaviour fsm; void action()"),
        std::string("class Step { Step(FSMBehaviour fsm, int e)")}) {
    CAPTURE(step);
    CHECK(transitionsWith(step + call) == Lines{R"(A + 1 [unknown "line 1 of Step.java has run"] -> Z)"});
  }
  CHECK(transitionsWith("class Step extends OneShotBehaviour" + keeps + "void unused(int e)" + call).empty());
  CHECK(transitionsOf("", R"(private void unused(String s) { registerDefaultTransition(s, "Z"); })").empty());
}

TEST_CASE("a field has no value yet while the superclass's constructor runs") {
  const Reading read("M.java", R"(class M extends Base { int early = 1; final int inlined = 2;
    void wire() { registerTransition("A", "A", inlined); registerTransition("B", "A", early); } }
    class Base extends FSMBehaviour { Base() { registerFirstState(b, "A"); registerState(b, "B"); wire(); }
      void wire() {} })",
                     {.machine = "M"});
  CHECK(read.transitions() == Lines{"A + 2 -> A", R"(B + 2, other [unknown "line 2 names this event"] -> A)"});
}

TEST_CASE("the fields and methods of enums are followed") {
  CHECK(transitionsOf(R"(for (E e : E.values()) registerTransition(e.label, "" + e, e.code());)",
                      R"(enum E { X("A", 7), Y("B", 8); final String label; private int code;
    E(String label, int c) { this.label = label; code = c; }
    int code() { return code; }
    public String toString() { return "Z"; } })") == Lines{"A + 7 -> Z", "B + 8 -> Z"});
}

TEST_CASE("a variable has the value that surely reaches the call") {
  CHECK(transitionsOf(
            R"(String s = "A"; registerDefaultTransition(s, "B"); s = "B"; registerDefaultTransition(s, "Z");)") ==
        Lines{"A + else -> B", "B + else -> Z"});
  for (const std::string code :
       {R"(String s = "A"; if (n > 0) s = "B"; registerDefaultTransition(s, "Z");)",
        R"(String s = "A"; while (n > 0) { registerDefaultTransition(s, "Z"); s = "B"; })",
        R"(String[] all = {"A"}; shuffle(all); for (String s : all) registerDefaultTransition(s, "Z");)",
        R"(String[] all = {"A"}; all[0] = "B"; registerDefaultTransition(all[0], "Z");)",
        R"(try { run(); } catch (Error s) { registerDefaultTransition("" + s, "Z"); })",
        R"(registerDefaultTransition("S" + 'a', "Z");)", R"(registerDefaultTransition("S" + (byte) 300, "Z");)",
        R"(registerDefaultTransition("\101", "Z");)"}) {
    CAPTURE(code);
    CHECK(refusal("M.java", behaviour(code, R"(final String s = "A";)")) ==
          "2: registerDefaultTransition is given a state that is known only at run time");
  }
}

TEST_CASE("a call that may not run has an unknown guard") {
  const std::string call = R"(registerTransition("A", "Z", 1);)";
  for (const std::string code :
       {"if (n > 0) CALL", "if (n > 0) return; CALL", "while (n > 0) CALL",
        "do { if (n > 0) break; CALL } while (false);", "out: { if (n > 0) break out; CALL }",
        "switch (n) { case 1: CALL }", "later(() -> { CALL });", "boolean x = n > 0 && add();",
        "int x = n > 0 ? size(add()) : 0;", "try { if (n > 0) throw new Error(); CALL } catch (Error e) {}"}) {
    CAPTURE(code);
    const size_t at = code.find("CALL");
    const bool isInHelper = at == std::string::npos;
    CHECK(transitionsOf(isInHelper ? code : std::string(code).replace(at, 4, call),
                        isInHelper ? "boolean add() { " + call + " return true; }" : "") ==
          Lines{R"(A + 1 [unknown "line )" + std::string(isInHelper ? "4" : "2") + R"( has run"] -> Z)"});
  }
  CHECK(transitionsOf("if (n > 0) " + call + " else " + call) == Lines{"A + 1 -> Z"});
  CHECK(transitionsOf("if (n < 0) throw new Error(); " + call) == Lines{"A + 1 -> Z"});
}

TEST_CASE("what depends on the run is unknown") {
  CHECK(transitionsOf("registerTransition(\"A\", \"B\", 1);\nif (n > 0) registerTransition(\"A\", \"Z\", 1);") ==
        Lines{"A + 1 [else] -> B", R"(A + 1 [unknown "line 3 has run"] -> Z)"});
  CHECK(transitionsOf(R"(registerTransition("A", "B", 1); registerTransition("B", "Z", n);)") ==
        Lines{"A + 1 -> B", R"(B + 1, other [unknown "line 2 names this event"] -> Z)"});
  CHECK(transitionsOf("",
                      R"(class S extends OneShotBehaviour { void onStart() { registerTransition("A", "Z", 1); } })") ==
        Lines{R"(A + 1 [unknown "line 4 has run"] -> Z)"});
  CHECK(transitionsOf(R"(registerTransition("B", "A", 1); if (n > 0) registerLastState(b, "B");)") ==
        Lines{"B + 1 -> A", R"(B [unknown "line 2 has run"] -> B_end)"});
  CHECK(transitionsOf(R"(registerDefaultTransition("C", "A"); if (n > 0) registerState(b, "C");)") ==
        Lines{R"(C + else [unknown "line 2 leaves this state registered"] -> A)"});
  CHECK(transitionsOf(R"(registerDefaultTransition("A", "B"); if (n > 0) deregisterState("A");)") ==
        Lines{R"(A + else [unknown "line 2 is in force"] -> B)"});
}

TEST_CASE("code that may run later is not replaced by what follows it in the text") {
  CHECK(transitionsOf("later(() -> registerTransition(\"A\", \"Z\", 1));\nregisterTransition(\"A\", \"B\", 1);") ==
        Lines{"A + 1 [else] -> B", R"(A + 1 [unknown "line 2 has run"] -> Z)"});
}

TEST_CASE("a forced transition may take any event, or come before the start") {
  const Reading read("M.java",
                     behaviour(R"(registerTransition("A", "B", 1);)", R"(void stop() { forceTransitionTo("Z"); })"));
  CHECK(read.transitions() ==
        Lines{"A + 1 [else] -> B", R"(A, B + 1, other [unknown "line 4 forces a transition"] -> Z)"});
  CHECK(read.initial() == "A Z");
}

TEST_CASE("a transition that resets a state that is not there throws") {
  const Reading read("M.java", behaviour(R"(registerDefaultTransition("A", "B", new String[] {"b"});)"));
  CHECK(read.transitions() == Lines{R"(A + else [unknown "line 2 resets only registered states"] -> B)"});
  CHECK(read.messages() == Lines{"2: the state 'b' is never registered, so JADE throws on resetting it"});
}

TEST_CASE("overrides of FSMBehaviour's own rules are allowed for or refused") {
  const std::string rule = R"(registerDefaultTransition("A", "Z");)";
  CHECK(
      transitionsOf(rule, R"(boolean checkTermination(boolean d, int r) { log(); return super.checkTermination(d, r); }
    void registerDefaultTransition(String a, String b) { log(); super.registerDefaultTransition(a, b); })") ==
      Lines{"A + else -> Z"});
  CHECK(transitionsOf(rule, "void handleInconsistentFSM(String s, int e) {}") ==
        Lines{"A + else -> Z", R"(A, B + other [unknown "line 4 ends the machine"] -> end)"});
  CHECK(Reading("M.java", behaviour(rule, "boolean checkTermination(boolean d, int r) { return over; }")).terminal() ==
        "end Z_end");
  CHECK(refusal("M.java", behaviour(rule, "void scheduleNext(boolean d, int r) { super.scheduleNext(d, 0); }")) ==
        "4: this scheduleNext replaces FSMBehaviour's own, which is not supported");
  CHECK(refusal("M.java", behaviour(R"(currentName = "B";)")) ==
        "2: FSMBehaviour's field currentName is changed directly, which is not supported");
  CHECK(refusal("M.java", behaviour("lastStates.clear();")) ==
        "2: FSMBehaviour's field lastStates is changed directly, which is not supported");
}

TEST_CASE("constructors, overridden methods and onStart run as in Java") {
  const Reading read("M.java", R"(class Base extends FSMBehaviour {
    Base(int e) { registerFirstState(b, "A"); registerTransition("A", "A", e); wire(); }
    void wire() { registerTransition("A", "A", 7); }
    public void onStart() { registerDefaultTransition("A", "B"); }
  }
  class M extends Base {
    M() { this(null); }
    M(Agent a) { super(5); registerState(b, "B"); registerDefaultTransition("A", "A"); }
    void wire() { registerTransition("B", "A", 8); }
    void wire(Agent a) {}
  })",
                     {.machine = "M"});
  CHECK(read.transitions() == Lines{"A + 5 -> A", "B + 8 -> A", "A + else -> B"});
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

TEST_CASE("an event whose value is not found may equal any other") {
  CHECK(transitionsOf(R"(registerTransition("A", "B", Codes.OK); registerDefaultTransition("A", "Z");)") ==
        Lines{R"(A + "Codes.OK" -> B)", "A + else -> Z"});
  CHECK(transitionsOf("registerTransition(\"A\", \"B\", 1);\nregisterTransition(\"A\", \"Z\", Codes.OK);\n"
                      "registerTransition(\"B\", \"Z\", 1);") ==
        Lines{"A + 1 [else] -> B", R"(A + "Codes.OK" -> Z)", R"(A + 1 [unknown "line 3 names this event"] -> Z)",
              "B + 1 -> Z", R"(B + "Codes.OK" [unknown "line 4 names this event"] -> Z)"});
  CHECK(transitionsOf(R"(registerTransition("A", "B", 1); deregisterTransition("A", Codes.OK);)") ==
        Lines{R"(A + 1 [unknown "line 2 is in force"] -> B)"});
}

TEST_CASE("a state whose name is not found is refused, unless it is the only one") {
  CHECK(refusal("M.java", behaviour(R"(registerTransition("A", Names.B, 1);)")) ==
        "2: the value of Names.B, which names a state, is not found");
  CHECK(Reading("M.java", "class M extends FSMBehaviour { M() { registerFirstState(b, Names.ONLY); } }").states() ==
        "ONLY");
}

TEST_CASE("what other files do to the machine counts, and what they do to other machines does not") {
  const Folder folder;
  const std::string text = R"(package app; public class M extends FSMBehaviour { static String NEXT = "A";
    M() { registerFirstState(new states.Step(this), "A"); registerState(new Idle(), "B"); Wiring.wire(this, "B"); } })";
  folder.write("app/M.java", text);
  folder.write(
      "app/Wiring.java",
      R"(package app; class Wiring { static void wire(FSMBehaviour f, String s) { f.registerTransition(s, s, 0); } })");
  folder.write("states/Step.java",
               R"(package states; public class Step extends OneShotBehaviour { private FSMBehaviour fsm;
    public Step(FSMBehaviour owner) { fsm = owner; }
    public void action() { fsm.registerTransition("A", "B", 1); } })");
  const auto child = [&](const std::string& name, const std::string& event) {
    folder.write("app/" + name + ".java", "package app; class " + name + R"( extends OneShotBehaviour {
      public void action() { ((FSMBehaviour) getParent()).registerTransition("B", "A", )" +
                                              event + "); } }");
  };
  child("Idle", "2");
  child("Stranger", "3");
  folder.write("app/Sub.java", R"(package app; class Sub extends M { Sub() { registerTransition("A", "A", 4); } })");
  folder.write("app/Owner.java", R"(package app; class Owner extends Agent { void setup() {
    new M().registerTransition("A", "A", 5);
    FSMBehaviour other = new FSMBehaviour(); Wiring.wire(other, "A"); other.registerTransition("A", "A", 6); } })");
  CHECK(Reading(folder / "app/M.java", text).transitions() ==
        Lines{"B + 0 -> B", R"(B + 2 [unknown "line 2 of Idle.java has run"] -> A)",
              R"(A + 5 [unknown "line 2 of Owner.java has run"] -> A)",
              R"(A + 1 [unknown "line 3 of Step.java has run"] -> B)"});
}

TEST_CASE("a field that another file assigns is no constant") {
  const Folder folder;
  const std::string text = behaviour(R"(registerDefaultTransition("A", NEXT);)", R"(static String NEXT = "B";)");
  folder.write("M.java", text);
  CHECK(refusal(folder / "M.java", text) == "accepted");
  folder.write("Setup.java", R"(class Setup { void run() { M.NEXT = "Z"; } })");
  CHECK(refusal(folder / "M.java", text) ==
        "2: registerDefaultTransition is given a state that is known only at run time");
}

TEST_CASE("another file that registers anything must parse") {
  const Folder folder;
  folder.write("Step.java", "class Step {\nvoid action() { fsm.registerTransition(a, b, 1; } }");
  CHECK(refusal(folder / "M.java", behaviour("")) == "2: syntax error: expected ')'");
}

TEST_CASE("agents that inherit a machine each have their own") {
  const Folder folder;
  folder.write("Base.java", R"(class Base extends Agent { FSMBehaviour fsm;
    void setup() { fsm = new FSMBehaviour(); fsm.registerFirstState(b, "A"); fsm.registerTransition("A", "A", 0); } })");
  const auto agent = [](const std::string& name, const std::string& event) {
    return "class " + name + R"( extends Base { void setup() { super.setup(); fsm.registerTransition("A", "A", )" +
           event + "); } }";
  };
  folder.write("Two.java", agent("Two", "2"));
  const Reading read(folder / "One.java", agent("One", "1"));
  CHECK(read.file().machines[0].name.text == "One");
  CHECK(read.transitions() == Lines{"A + 0 -> A", "A + 1 -> A"});
}

TEST_CASE("a machine is followed through variables, getters and factories") {
  CHECK(Reading("M.java", R"(class M extends Agent { private FSMBehaviour fsm;
    FSMBehaviour make() { FSMBehaviour f = new FSMBehaviour(); f.registerFirstState(b, "A"); return f; }
    FSMBehaviour get() { return fsm; }
    void setup() { fsm = make(); FSMBehaviour same = fsm;
      same.registerTransition("A", "A", 1); get().registerTransition("A", "A", 2); }
    void change(List<FSMBehaviour> all) { all.get(0).registerTransition("A", "A", 3); } })")
            .transitions() == Lines{"A + 1 -> A", "A + 2 -> A", R"(A + 3 [unknown "line 6 has run"] -> A)"});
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
  CHECK(refusalOf(R"(registerTransition(P, "B", 1);)", "String P = Q + Q, Q = P + P;") == unknownState);
  CHECK(refusalOf(R"(registerTransition("A", "B", 1;)") == "2: syntax error: expected ')'");
  CHECK(refusalOf(R"(registerTransition("A", "B");)") == "2: registerTransition does not take 2 arguments");
  CHECK(refusalOf("all.forEach(this::deregisterState);") ==
        "2: a method reference to deregisterState is not supported");
  CHECK(refusal("M.java", R"(class M { void wire(FSMBehaviour f) { f.registerFirstState(b, "A"); } })") ==
        "1: registerFirstState is called on an FSMBehaviour that is built elsewhere");
  CHECK(refusal("M.java", "class M {}") == "1: this file builds no FSMBehaviour");
}

TEST_CASE("code that would take too long to follow is refused") {
  const std::string tooLong = "following the loops and calls that build this machine takes too many steps";
  CHECK(refusal("M.java", behaviour(R"(for (int i = 0; i < 2000000000; i++) registerTransition("A", "A", i);)")) ==
        "2: " + tooLong);
  const auto helpers = [](int count, int calls) {
    std::string text;
    for (int index = 0; index < count; ++index) {
      text += "void h" + std::to_string(index) + "() { ";
      for (int call = 0; call < calls; ++call) text += "h" + std::to_string(index + 1) + "(); ";
      text += "} ";
    }
    return behaviour("h0();", text + "void h" + std::to_string(count) + R"(() { registerTransition("A", "A", 1); })");
  };
  CHECK(refusal("M.java", helpers(60, 2)) == "4: " + tooLong);
  CHECK(refusal("M.java", helpers(400, 1)) == "4: the code that builds this machine nests more than 1000 deep");
}

}  // namespace
}  // namespace fsmcheck::testing
