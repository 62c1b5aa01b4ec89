// The table of a trace, to the letter.
#include "report/trace_text.hpp"

#include "support/catch.hpp"

namespace fsmcheck::report {
namespace {

Value name(std::string text) { return {Value::Kind::Name, std::move(text)}; }
Value integer(int value) { return {Value::Kind::Int, std::to_string(value)}; }
Value pair(int first, int second) { return {Value::Kind::List, {}, {integer(first), integer(second)}}; }
TraceStep step(std::string event, uint32_t line) {
  return {.event = std::move(event), .by = {{0, "M", {"a.fsm", line}}}};
}

Trace doorTrace() {
  Trace trace;
  trace.columns = {{"Door", true}, {"count"}, {"seen"}};
  trace.states = {{name("shut"), integer(0), pair(0, 0)},
                  {name("open"), integer(1), pair(0, 1)},
                  {name("shut"), integer(1), pair(0, 1)},
                  {name("open"), integer(1), pair(0, 1)}};
  trace.steps = {step("PUSH", 4), step("SHUT", 5), step("PULL", 12)};
  trace.steps[0].arguments = {{"force", integer(3)}};
  trace.steps[1].outputs = {"CLICK"};
  return trace;
}

std::string shown(const Trace& trace, size_t width = 120) { return '\n' + traceText(trace, "a.fsm", {.width = width}); }

}  // namespace

TEST_CASE("A trace shows what changed and marks its loop") {
  Trace trace = doorTrace();
  trace.loop = 1;
  CHECK(shown(trace) == R"(
      step  event            outputs  Door  count  seen    line
         0  (start)                   shut  0      [0, 0]
  ┌▶     1  PUSH(force = 3)           open  1      [0, 1]  4
  │      2  SHUT             CLICK    shut  ·      ·       5
  └─     3  PULL                      open  ·      ·       12
            (last state)              open  1      [0, 1]
  Steps 2 to 3 repeat for ever.
)");
}

TEST_CASE("Values that do not fit are listed where they change") {
  CHECK(shown(doorTrace(), 50) == R"(
  step  event            outputs  Door  line  changes
     0  (start)                   shut        count = 0, seen = [0, 0]
     1  PUSH(force = 3)           open  4     count = 1, seen[1] = 1
     2  SHUT             CLICK    shut  5
     3  PULL                      open  12
        (last state)              open        count = 1, seen = [0, 1]
)");
}

TEST_CASE("Faults and assumptions are shown with their places") {
  Trace trace{.columns = {{"M", true}}, .states = {{name("s")}}, .steps = {step("GO", 2)}};
  trace.steps[0].by[0].location.file = "lib/m.ts";
  trace.steps[0].assumptions = {{Diagnostic::Severity::Note, {"lib/m.ts", 2, 7}, "isReady() is true"}};
  trace.fault = {Diagnostic::Severity::Error, {"lib/m.ts", 3, 1}, "division by zero"};
  CHECK(shown(trace) == R"(
  step  event    M      line
     0  (start)  s
     1  GO *     FAULT  m.ts:2
lib/m.ts:3:1: error: division by zero
  The steps marked * are possible only if these assumptions hold:
lib/m.ts:2:7: note: isReady() is true
)");
}

TEST_CASE("Wide characters line up and control characters are harmless") {
  const Trace trace{
      .columns = {{"扉", true}}, .states = {{name("閉じた")}, {name("e\u0301")}}, .steps = {step("\033[2J\n\xff", 1)}};
  CHECK(shown(trace) ==
        "\n"
        "  step  event          扉      line\n"
        "     0  (start)        閉じた\n"
        "     1  \\x1b[2J\\n\\xff  e\u0301       1\n");
  CHECK(printable("a\u009Bb\u2028") == "a\\u009bb\\u2028");
}

}  // namespace fsmcheck::report
