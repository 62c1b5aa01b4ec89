// Mermaid state diagrams.
#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

Reading diagram(const std::string& statements) { return {"m.mmd", "stateDiagram-v2\n" + statements}; }
std::string refusalOf(const std::string& statements) { return refusal("m.mmd", "stateDiagram-v2\n" + statements); }

TEST_CASE("what is only for show changes nothing") {
  const Reading read("m.mmd", R"(---
title: Door
config:
  theme: dark
---
%%{init: {
  'theme': 'base'}}%%
stateDiagram
  direction LR
  accTitle: A door
  accDescr {
    a --> b
  }
  classDef hot fill:#f00,color:white
  state "Wide
     open" as open
  [*]-->shut:::hot
  shut : Closed --> tight
  shut --> open : push [unlocked] / creak %% why
  note right of open
    x --> y
  end note
  note left of shut : z --> w
  open --> class: n #lt; 3<br/>and so on;
  class --> [*]
  class open hot
  style shut fill:#fff
)");
  CHECK(read.format() == "Mermaid");
  CHECK(read.states() == "open shut class");
  CHECK(read.initial() == "shut");
  CHECK(read.terminal() == "class");
  CHECK(read.transitions() ==
        Lines{R"(shut + push [unknown "unlocked"] -> open / creak)", R"(open + "n < 3 and so on" -> class)"});
  CHECK(read.transitionLines() == std::vector<uint32_t>{19, 24});
  CHECK(read.messages() == Lines{"24: the lines of this label are read as one: 'n < 3 and so on'"});
}

TEST_CASE("an arrow to the end is a step unless it is the state's one bare way on") {
  const Reading read = diagram("[*] --> a\na --> b\na --> [*]\nb --> [*] : quit");
  CHECK(read.transitions() == Lines{"a + a_to_b -> b", "a + a_to_end -> end", "b + quit -> end"});
  CHECK(read.terminal() == "end");
  CHECK(diagram("[*] --> end\nend --> [*] : quit").states() == "end end_");
}

TEST_CASE("a semicolon separates arrows, and actions") {
  CHECK(diagram("[*] --> a; a --> b : go / x; y; b --> a : back;").transitions() ==
        Lines{"a + go -> b / x, y", "b + back -> a"});
}

TEST_CASE("every kind of space and line ending separates") {
  CHECK(diagram("[*] --> a\ra\u00A0-->\u3000b : go\u00A0\rstate\u00A0c").states() == "a b c");
  CHECK(diagram("a --> b :\u00A0go\u00A0").transitions() == Lines{"a + go -> b"});
}

TEST_CASE("a diagram with no start says which state it takes") {
  const Reading read = diagram("b --> b\na --> b");
  CHECK(read.initial() == "a");
  CHECK(read.messages() == Lines{"3: nothing marks where the diagram starts, so it starts in 'a'"});
}

TEST_CASE("a bare arrow out of a composite state waits for its end") {
  const Reading read = diagram(R"([*] --> On
    state On {
      [*] --> a
      a --> [*] : one
      --
      [*] --> b
      b --> [*] : two
    }
    On --> Idle
    On --> Idle : cancel
    state Idle { [*] --> c }
    Idle --> On
    c : entry / beep)");
  CHECK(read.states() == "On(On_1(a On_1_end) | On_2(b On_2_end)) Idle(c)");
  CHECK(read.transitions() == Lines{"a + one -> On_1_end", "b + two -> On_2_end", "On + done -> Idle",
                                    "On + cancel -> Idle", "Idle + Idle_to_On -> On"});
  CHECK(read.body().transitions[2].triggers[0].kind == syntax::Trigger::Kind::Done);
  CHECK(syntax::print(read.body().states[1].children[0].entry) == "output beep");
}

TEST_CASE("a state lies where it is drawn") {
  CHECK(diagram("[*] --> x\nstate A {\nx --> y\n}\nstate B {\ny --> A\n}").states() == "A(x) B(y)");
  CHECK(diagram("[*] --> A\nstate A {\n[*] --> B\n}\nstate B {\n[*] --> x\n}").states() == "A(B(x))");
  CHECK(diagram("[*] --> A\nstate A {\n[*] --> x : p\n[*] --> y : q\n}").transitions() ==
        Lines{"A_start + p -> x", "A_start + q -> y"});
  const Reading twice = diagram("[*] --> A\nstate A {\n[*] --> x\n}\nstate B {\n[*] --> x\nx --> y\n}");
  CHECK(twice.states() == "A(x) B(y B_x)");
  CHECK(twice.transitions() == Lines{"B_x + B_x_to_y -> y"});
  CHECK(twice.messages() == Lines{"7: 'x' starts two composite states, so this one is read as 'B_x'"});
}

TEST_CASE("a choice's conditions are its events") {
  CHECK(diagram("state c <<choice>>\n[*] --> c\nc --> a : [n > 0]\nc --> b : if not").transitions() ==
        Lines{R"(c + "n > 0" -> a)", R"(c + "if not" -> b)"});
}

TEST_CASE("a choice may block if all of its guards may fail") {
  const auto choice = [](const std::string& other) {
    return diagram("state c <<choice>>\n[*] --> c\nc --> a : [x]\nc --> b : " + other).transitions();
  };
  CHECK(choice("[y]") == Lines{R"(c + x [unknown "x"] -> a)", R"(c + y [unknown "y"] -> b)"});
  for (const std::string other : {"[!x]", "[else]", "no"}) CHECK(choice(other)[0] == "c + x -> a");
}

TEST_CASE("the branches of a fork run side by side until its join") {
  const std::string text =
      "state f <<fork>>\nstate j <<join>>\n[*] --> f\nf --> a\nf --> b\na --> c\nc --> j\nb --> j\n"
      "a --> failed\nb --> failed\nj --> over\n";
  const Reading read = diagram(text);
  CHECK(read.states() == "f(f_1(a c f_1_at_j) | f_2(b f_2_at_j)) j failed over");
  CHECK(read.transitions() == Lines{"f + always [state f_1_at_j and state f_2_at_j] -> j", "a + a_to_c -> c",
                                    "c + c_to_j -> f_1_at_j", "b + b_to_j -> f_2_at_j", "a + a_to_failed -> failed",
                                    "b + b_to_failed -> failed", "j + j_to_over -> over"});
  CHECK(refusalOf(text + "over --> b") ==
        "6: 'b' starts a branch of the fork 'f', but can also be entered from outside that branch");
}

TEST_CASE("a join that several bare arrows leave is a fork too") {
  const std::string text = "state f <<fork>>\nstate j <<join>>\n[*] --> f\nf --> a\nf --> b\na --> j\nb --> j\n";
  CHECK(diagram(text + "j --> c\nj --> d").states() == "f(f_1(a f_1_at_j) | f_2(b f_2_at_j)) j(j_1(c) | j_2(d))");
  CHECK(diagram(text + "j --> c : yes\nj --> d : no").states() == "f(f_1(a f_1_at_j) | f_2(b f_2_at_j)) j c d");
}

TEST_CASE("a state's name is one word, which may start like a keyword") {
  CHECK(diagram("[*] --> a\na --> Waiting for input : go\nIn use --> a").messages() ==
        Lines{"3: a state's name is one word, so this one ends after 'Waiting'",
              "4: a state's name is one word, so this one ends after 'In'"});
  CHECK(diagram("[*] --> a a --> b").messages().empty());
  CHECK(refusalOf("state In use {\n[*] --> a\n}") == "2: a composite state's name is one word");
  CHECK(diagram("AccTitleShown --> AccDescription : go").transitions() ==
        Lines{"AccTitleShown + go -> AccDescription"});
}

TEST_CASE("forks nest, and may enter regions that are drawn") {
  CHECK(diagram("state f <<fork>>\nstate g <<fork>>\n[*] --> f\nf --> a\nf --> b\nb --> g\ng --> c\ng --> d\nd --> b")
            .states() == "f(f_1(a) | f_2(g(g_1(c) | g_2(d)) b))");
  CHECK(diagram("state f <<fork>>\n[*] --> f\nstate P {\na\n--\nb\n}\nf --> a\nf --> b").transitions() ==
        Lines{"f + f_to_a -> a, b"});
  CHECK(diagram("state f <<fork>>\n[*] --> f\nf --> a\nf --> b\na --> [*]\nb --> [*]").states() ==
        "f(f_1(a f_1_at_end) | f_2(b f_2_at_end)) end");
}

TEST_CASE("Markdown's diagrams are chosen by heading, title or number") {
  const std::string page =
      "# Flow\r\n```mermaid\r\nflowchart LR\r\na --> b\r\n```\r\n"
      "## Door\r\n> ~~~mermaid\r\n> stateDiagram\r\n> [*] --> shut\r\n> shut --> open\r\n> ~~~\r\n"
      "```mermaid\r\n---\r\ntitle: \"Lamp\"\r\n---\r\nstateDiagram-v2\r\n[*] --> dark\r\n```\r\n";
  CHECK(refusal("m.md", page) == "8: this file holds 2 machines");
  CHECK(Reading("m.md", page, {.machine = "Door"}).transitionLines() == std::vector<uint32_t>{10});
  CHECK(Reading("m.md", page, {.machine = "Lamp"}).states() == "dark");
  CHECK(Reading("m.md", page, {.machine = "2"}).states() == "dark");
  CHECK(refusal("m.md", page, {.machine = "Fan"}) == "8: this file has no machine called 'Fan'");
}

TEST_CASE("bad Mermaid is refused at its line") {
  CHECK(refusalOf("a -> b") == "2: expected `-->`");
  CHECK(refusalOf("a -->|go| b") == "2: `|label|` belongs to flowcharts");
  CHECK(refusalOf("a -->") == "2: expected a state's name");
  CHECK(refusalOf("\nstate A {\na") == "3: this composite state is never closed");
  CHECK(refusalOf("a\n}") == "3: this } closes nothing");
  CHECK(refusalOf("note left of a\na --> b") == "2: this note is never closed");
  CHECK(refusalOf("state h <<history>>") == "2: Mermaid has no <<history>> state");
  CHECK(refusalOf("state f <<fork>>\n[*] --> f\nf --> a : [x]\nf --> b") ==
        "4: a fork starts all its branches at once, so none can have a guard or an action");
  CHECK(refusalOf("") == "1: this diagram has no states");
  CHECK(refusal("m.mmd", "%% c\nflowchart LR") == "2: this is not a Mermaid state diagram");
  std::string deep;
  for (int level = 0; level < 101; ++level) deep += "state s" + std::to_string(level) + " {\n";
  CHECK(refusalOf(deep) == "102: states are nested more than 100 deep");
}

}  // namespace
}  // namespace fsmcheck::testing
