// The messages for specs that parse but make no sense, to the letter.
#include <string>

#include "support/catch.hpp"
#include "support/messages.hpp"
#include "support/text_model.hpp"

namespace fsmcheck::model {
namespace {

const std::string kRest = R"(
  enum Light { red, green }
  events GO(n: 0..9), STOP, C[0..1]
  var count: 0..3 = 0
  var flags: bool[2] = false
  var light: Light = red
  machine P[i in 0..1] { states idle; initial idle; events TAKE; var v: 0..1 }
  machine Door { states open, shut, gone; initial open; terminal gone; events open
)";

std::string errors(const std::string& text) {
  return errorsOf([&] { modelOf(text); });
}
/// Each of these two puts its text on a line of its own, and leaves that line's number out of the result.
std::string atTop(const std::string& line) { return errors(line + kRest + "}").substr(2); }
std::string inDoor(const std::string& line) { return errors(kRest + line + "\n}").substr(2); }

TEST_CASE("unknown names get a suggestion") {
  CHECK(inDoor("opne + STOP -> shut") == "1: machine Door has no state 'opne' | did you mean 'open'?");
  CHECK(inDoor("open + STOP -> ajar") == "16: machine Door has no state 'ajar' | add it to 'states'");
  CHECK(inDoor("open + stop -> shut") == "8: unknown event 'stop' | did you mean 'STOP'?");
  CHECK(inDoor("open + STOP / BEEP") == "15: unknown output 'BEEP' | declare it: 'outputs BEEP'");
  CHECK(inDoor("open + STOP [cuont > 0]") == "14: unknown name 'cuont' | did you mean 'count'?");
  CHECK(atTop("reach R { P[0].idel }") == "16: machine P has no name 'idel' | did you mean 'idle'?");
  CHECK(atTop("reach R { light == Light.gren }") == "26: enum Light has no member 'gren' | did you mean 'green'?");
  CHECK(atTop("var b: boolean") == "8: unknown type 'boolean' | did you mean 'bool'?");
  CHECK(atTop("events \"a.b\"; reach R { a.b }") == "25: a name with a dot in it needs quotes here | write \"a.b\"");
  CHECK(atTop("def unused = nothing") == "14: unknown name 'nothing'");
}

TEST_CASE("a name with several meanings lists them") {
  CHECK(atTop("reach R { idle }") == "11: 'idle' is ambiguous | write 'P[0].idle' or 'P[1].idle'");
  CHECK(atTop("reach R { open }") == "11: 'open' is ambiguous | write 'state Door.open' or 'event Door.open'");
  CHECK(inDoor("states shut") == "8: 'shut' is declared twice | it is a state at spec.fsm:8");
  CHECK(inDoor("for j in 0..1 { var w: bool }") ==
        "21: 'w' is declared twice | each turn of the 'for' declares it; move it out, or make it an array or an "
        "indexed event");
}

TEST_CASE("transitions") {
  CHECK(inDoor("gone + STOP -> open") ==
        "1: 'gone' is terminal, so no transition can leave it | if the machine may stop there or go on, make it "
        "'accepting'");
  CHECK(inDoor("open + TAKE") ==
        "8: the event 'TAKE' belongs to machine P[0] | to share it, declare it at the top level");
  CHECK(inDoor("open + C[2]") == "10: 'C' has no member 2 | its indices are 0..1");
  CHECK(inDoor("open + C[count]") == "10: expected a constant, found a variable");
  CHECK(inDoor("open + STOP[0] [true]") ==
        "13: 'STOP' takes no index | a transition has one guard, after its last event");
  CHECK(inDoor("open + else [n > 0]") ==
        "14: 'n' is an argument of GO, which is not the event here | only a transition on that event can read it");
  CHECK(inDoor("open + GO [enabled STOP]") ==
        "12: a guard or an action cannot use 'enabled' | they read variables, arguments and machines' states");
  CHECK(inDoor("open + GO { n := 1 }") == "13: 'n' is a fixed value | it cannot be assigned or indexed");
  CHECK(inDoor("listens open") ==
        "9: 'open' is this machine's own event | only a shared event can be listened to; declare it at the top level");
}

TEST_CASE("types") {
  CHECK(inDoor("open + GO [count]") == "12: expected a condition, found an integer");
  CHECK(inDoor("open + GO { count := n / 2 }") ==
        "22: 'count' holds an integer, but this is a real | '/' gives a real; 'div' rounds down");
  CHECK(inDoor("open + GO { light := 1 }") == "22: 'light' holds a member of Light, but this is an integer");
  CHECK(inDoor("open + GO { flags := 1 }") == "22: 'flags' holds an array bool[2], but this is an integer");
  CHECK(atTop("reach R { light == 0 }") == "11: cannot compare a member of Light with an integer");
  CHECK(atTop("reach R { Door == shut }") == "11: 'Door' is a machine, not a value | write 'Door.STATE'");
  CHECK(atTop("reach R { GO(3) }") ==
        "14: expected a condition on the event's arguments, found an integer | write 'n == 3'");
  CHECK(atTop("reach R { P.v > 0 }") ==
        "11: 'P.v' needs an index | pick one member, or range over them with 'all', 'some' or 'sum'");
  CHECK(atTop("reach R { P[2].idle }") == "11: 'P' has no member 2 | its indices are 0..1");
}

TEST_CASE("declarations") {
  CHECK(atTop("var y: 0..3 = 4") == "15: 4 is outside 0..3, the range of 'y'");
  CHECK(atTop("var y: 3..0") == "8: the range 3..0 is empty");
  CHECK(atTop("var y: 0..0.5") ==
        "11: the end of an integer range must be an integer | for reals, write 'real in low..high'");
  CHECK(atTop("var y: int[3] = [1, 2]") == "17: this list has 2 values, but 'y' needs 3");
  CHECK(atTop("const K = 1 div 0") == "11: division by zero");
  CHECK(atTop("const K = K + 1") == "11: 'K' is defined in terms of itself");
  CHECK(atTop("def f(k) = f(k); reach R { f(1) }") == "12: 'f' is defined in terms of itself");
  CHECK(atTop("def f(k) = k; reach R { f }") == "25: 'f' takes 1 argument, not 0");
  CHECK(atTop("machine Q { states q }") == "9: machine Q has no initial state | add 'initial q'");
  CHECK(errors("const N = 1") ==
        "1:1: the spec has no machine | declare one with 'machine Name { ... }', or import one");
}

TEST_CASE("formulas") {
  CHECK(atTop("check C { count < 3 }") ==
        "11: this check has no temporal operator, so it would test the first state alone | write 'always (count < 3)' "
        "or 'initially (count < 3)'");
  CHECK(atTop("check C { always once next shut }") ==
        "23: this looks forward, which it cannot do under 'previously', 'once' or 'since'");
  CHECK(atTop("check C { eventually possibly shut }") ==
        "22: 'possibly' cannot stand here | it must be a whole 'check': 'always possibly q' or 'always (p implies "
        "possibly q)'");
  CHECK(atTop("check C { always possibly STOP }") ==
        "18: 'possibly' takes a condition on one state | it cannot hold a step atom or a temporal operator");
  CHECK(atTop("reach R { enabled shut }") ==
        "19: expected an event or a machine | a condition on it may read its arguments and the state before it");
  CHECK(atTop("fair GO(9 div n > 1)") ==
        "9: the condition of a fair item must not be able to fault | rule that out with 'and' before it");
}

TEST_CASE("one run reports each error once, and none that follows from another") {
  CHECK(errors(R"(const N = nothing
var x: 0..N
machine M[i in 0..99] {
  states a; events E; initial b
  a + E [x > N] -> a
  a + F -> a
})") == R"(1:11: unknown name 'nothing' | only a constant can stand here
4:31: machine M has no state 'b' | add it to 'states'
6:7: unknown event 'F' | declare it: 'events F')");
}

TEST_CASE("a spec that would expand too far is refused") {
  CHECK(atTop("machine Q[i in 0..1000000000] { states q; initial q }") == "9: a spec can have at most 10000 machines");
  CHECK(atTop("var y: bool[4000000000][4000000000]") ==
        "8: a spec can have at most 100000 variables, array elements and machines | this type alone needs 4000000000");
  CHECK(atTop("events E[0..1000000000]") == "8: a spec can have at most 1000000 events");
  CHECK(atTop("reach R { all i in 0..1000000000: true }") ==
        "11: the spec expands to more than 2000000 parts | make its families, loops, quantifiers or arrays smaller");
  std::string chain = "def d0(k) = k";
  for (int i = 1; i <= 2000; ++i)
    chain += "; def d" + std::to_string(i) + "(k) = not d" + std::to_string(i - 1) + "(k)";
  CHECK_THAT(atTop(chain + "; reach R { d2000(true) }"), Catch::Matchers::EndsWith("nested more than 600 levels deep"));
}

}  // namespace
}  // namespace fsmcheck::model
