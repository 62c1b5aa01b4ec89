// The syntax of statecharts, read and written.
#include <string>

#include "support/catch.hpp"
#include "syntax/parser.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::syntax {
namespace {

File read(const std::string& text) {
  static Sources sources;
  Diagnostics diagnostics;
  return parse(sources.add("chart.fsm", text), diagnostics);
}

TEST_CASE("every statechart construct prints as it was written") {
  const std::string text = R"(machine M {
  priority xstate
  ignores unhandled
  states Off
  parallel On {
    entry { x := 1; raise TICK }
    exit { x := 0 }
    state Left {
      initial b { x := 2 }
      states a, b
      final c
      history H -> a { x := 3 }
    }
    states Right
    deep history Deep
  }
  final Gone
  events GO
  internal events TICK
  initial Off
  var x: 0..3 = 0

  Off + GO              -> a, Right
  On  + TICK            -> within Deep
  On  + done, done Left -> Gone
  a   + after 500       -> c
  b   + always [x > 1] { x := 1 }
}
)";
  CHECK(print(read(text)) == text);
}

TEST_CASE("the keywords of statecharts still serve as names") {
  const File file = read(R"(machine M {
    states entry, final, within, priority, state, history
    events after, done
    var raise: bool
    entry + after -> within
    final + done -> state { raise := true }
    priority -> history
  })");
  const Body& body = file.machines[0].body;
  REQUIRE(body.transitions.size() == 3);
  CHECK(body.states.size() == 6);
  CHECK(body.transitions[0].triggers[0].kind == Trigger::Kind::Event);
  CHECK(body.transitions[0].targets[0].text == "within");
  CHECK(body.transitions[1].action[0].kind == Statement::Kind::Assign);
}

TEST_CASE("a transition may stand in a state's block") {
  const File file = read("machine M { state A { states a, b; a + E -> b }; events E; initial A }");
  CHECK(file.machines[0].body.transitions.size() == 1);
  CHECK_THROWS_AS(read("machine M { state A { states a; * + E -> a } }"), InputError);
}

TEST_CASE("a state's being done is not printed as an event called done") {
  File file = read("machine M { state A { final a }; state B { final b }; events done; A, B + done -> A }");
  file.machines[0].body.transitions[0].triggers[0].kind = Trigger::Kind::Done;
  CHECK(print(file).ends_with("  A + done A -> A\n  B + done B -> A\n}\n"));
}

}  // namespace
}  // namespace fsmcheck::syntax
