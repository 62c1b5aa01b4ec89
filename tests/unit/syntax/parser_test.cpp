// Whole files: layout, errors and recovery from them, and printing.
#include "syntax/parser.hpp"

#include <random>
#include <string>

#include "support/catch.hpp"
#include "support/messages.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::syntax {
namespace {

File readFile(const std::string& text) {
  static Sources sources;
  Diagnostics diagnostics;
  return parse(sources.add("spec.fsm", text), diagnostics);
}

std::string reprint(const std::string& text) { return print(readFile(text)); }
std::string errors(const std::string& text) {
  return errorsOf([&] { readFile(text); });
}
/// The line is the second of the file.
std::string errorsInMachine(const std::string& line) { return errors("machine M {\n" + line + "\n}"); }

const std::string kEverything = R"(import "app.ts" as App machine login
  initial idle
  accepting idle, "logged in"

const N = 3
enum Color { red, green }
events TICK, SET[0..N - 1](to: Color, p: real in 0..0.5), 0
outputs OK
var grid: (0..N)[2][3] = [[0, 1, 2], 3]
var free: int
def near(a, b) = abs(a - b) <= 1
strong fair SET(p > 0)

for j in 0..1 {
  fair P[j]
}

machine P[i in 0..N - 1] {
  states run, initial, "and"
  listens TICK
  initial run, initial
  terminal "and"
  accepting run

  run, initial + TICK, 0 [else]     -> run / OK
  *            + SET[i] [to == red] { free := any in 0..N; output OK }
  initial      + else [unknown "f"] -> "and"
  run          [free > 0]           -> initial { if free > 1 { free := any } else if true { } else { free := 0 } }
  for j in 0..1 {
    run + 0 { for k in 0..j { grid[j][k] := 0 } }
  }
}

run empty {} for (N + 1) expect 0
reach one { P[0].terminal }
check two {
  always (OK implies next P[0].run)
  eventually deadlock
} for 5 expect 1
)";

TEST_CASE("every construct prints as it was written") { CHECK(reprint(kEverything) == kEverything); }

TEST_CASE("a file reads the same however it was saved") {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : kEverything) windows += c == '\n' ? " // note\r\n" : std::string(1, c);
  CHECK(reprint(windows) == kEverything);
  CHECK(reprint("machine\tДверь{states 開,é;/* a\nb */開+押す→é}") ==
        "machine Дверь {\n  states 開, é\n\n  開 + 押す -> é\n}\n");
}

TEST_CASE("a line goes on where it cannot have ended") {
  const std::string spread = R"(
    def d = if a then
       1 +
       2
      else (3
        + 4)
    machine M {
      states a,
        b
      a + E [x
          > 1]
        -> b {
          if x > 1 { x := 1 }
          else { x := 2 }
        }
    }
    check C {
      always all i in 0..1:
        p
        and q
        or r
        implies s
      -1 < x
    }
    for 3
    for i in 0..1 { fair E })";
  CHECK(reprint(spread) == reprint(R"(
    def d = if a then 1 + 2 else (3 + 4)
    machine M { states a, b; a + E [x > 1] -> b { if x > 1 { x := 1 } else { x := 2 } } }
    check C { always all i in 0..1: p and q or r implies s; -1 < x } for 3
    for i in 0..1 { fair E })"));
  CHECK(readFile(spread).queries[0].formulas.size() == 2);
}

TEST_CASE("types") {
  const auto type = [](const std::string& text) { return print(readFile("var x: " + text).body.variables[0].type); };
  CHECK(type("(N - 1)..N") == "N - 1..N");
  CHECK(type("-1..max(a, b)") == "-1..max(a, b)");
  CHECK(type("min(a, b)..3") == "min(a, b)..3");
  CHECK(type("(real in 0..1)[2]") == "(real in 0..1)[2]");
  CHECK(type("(bool[3])[2]") == "bool[2][3]");
  CHECK(type("Color[N]") == "Color[N]");
}

TEST_CASE("common slips get the likely fix") {
  CHECK(errors("machin M {\n states a\n}") == "1:1: expected a declaration, found 'machin' | did you mean 'machine'?");
  CHECK(errors("a + E -> b") == "1:1: a transition must stand inside a machine | put it in 'machine Name { ... }'");
  CHECK(errors("# note") == "1:1: unexpected character '#' | write '//'");
  CHECK(errors("var x = 0") == "1:7: expected ':' and a type, found '=' | write 'var x: 0..9 = 0'");
  CHECK(errors("var x: 0..3[2]") == "1:8: an array of a range needs parentheses | write '(low..high)[size]'");
  CHECK(errors("run R {} expect 2") ==
        "1:17: expected 0 or 1, found '2' | 1 says that such a trace exists, and 0 that none does");
  CHECK(errors("machine M {\n states a\n") == "1:11: this '{' is not closed | add '}'");
  CHECK(errors("machine M { /* a") == "1:13: this comment is not closed | add '*/'");
  CHECK(errors("}") == "1:1: expected a declaration, found '}'");
  CHECK(errorsInMachine("states a b") ==
        "2:10: expected the end of the line, found 'b' | is a ',' or an operator missing before it?");
  CHECK(errorsInMachine("states logged-in") ==
        "2:14: expected the end of the line, found '-' | put such a name in double quotes");
  CHECK(errorsInMachine("states in") == "2:8: 'in' is a reserved word | to use it as a name, write \"in\"");
  CHECK(
      errorsInMachine("const N = 1") ==
      "2:1: 'const' cannot stand inside a machine | move it to the top level, or close the machine with '}' before it");
  CHECK(errorsInMachine("a + E => b") == "2:7: expected '->', found '=>'");
  CHECK(errorsInMachine("a + E -> b [x]") ==
        "2:12: the guard must stand before '->' | write 'source + EVENT [guard] -> target'");
  CHECK(errorsInMachine("a + E [x = 1] -> b") == "2:10: expected ']', found '=' | write '==' to compare");
  CHECK(errorsInMachine("a [x] { x := 1 }") ==
        "2:7: expected '+' or '->', found '{' | a transition with no event needs a target");
  CHECK(errorsInMachine("a + E { x = 1 }") == "2:11: expected ':=', found '=' | write 'x := value'");
  CHECK(errorsInMachine("a + E { x += 1 }") == "2:11: expected ':=', found '+' | write 'x := x + 1'");
}

TEST_CASE("one run reports each error once") {
  CHECK(errors(R"(machine M {
  a + E [x > 1 -> b
  a + -> b { x := 1 }
  a + E { x := ; y := 1; z := * }
  a + E [x > * or
         y] -> b
  b + E -> a
}
check C { always a or b })") == R"(2:16: expected ']', found '->'
3:7: expected an event, found '->'
4:16: expected an expression, found ';'
4:31: expected an expression, found '*'
5:14: expected an expression, found '*'
9:11: 'always' before 'or' needs parentheses | write 'always (a or b)' or '(always a) or b')");
}

TEST_CASE("deep blocks are refused") {
  std::string deep;
  for (int i = 0; i < 10000; ++i) deep += "if a { ";
  CHECK_THAT(errorsInMachine("a + E { " + deep), Catch::Matchers::EndsWith("levels deep | name its parts with 'def'"));
}

TEST_CASE("damaged text is refused, or prints as text that reads the same") {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    std::string text = kEverything;
    text.replace(random() % text.size(), random() % 4, kEverything.substr(random() % text.size(), random() % 4));
    CAPTURE(text);
    std::string printed;
    if (errorsOf([&] { printed = reprint(text); }).empty()) REQUIRE(reprint(printed) == printed);
  }
}

}  // namespace
}  // namespace fsmcheck::syntax
