// DOT in general. producers_test.cpp has the ways of particular tools.
#include <thread>

#include "import/dot/graph.hpp"
#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

TEST_CASE("a gv2fsm graph starts at its source and ends at its sinks") {
  const std::string text = R"(digraph "agent" {
    idle [label="do_idle"]
      # a comment
    init -> idle
    idle -> idle [label="stay"]
    idle -> run [label="#"]
    run -> stop
  })";
  const Reading graph("agent.DOT", text);
  CHECK(graph.format() == "DOT (gv2fsm)");
  CHECK(graph.file().machines[0].name.text == "agent");
  CHECK(graph.initial() == "init");
  CHECK(graph.terminal() == "stop");
  CHECK(graph.transitions() == Lines{"init + init_to_idle -> idle", "idle + stay -> idle", "idle + idle_to_run -> run",
                                     "run + run_to_stop -> stop"});
  CHECK(graph.messages() ==
        Lines{"2: the initial state is 'init', but gv2fsm's code starts at the first node, 'idle'"});

  CHECK(Reading("a.gv", text, {.stopState = "stop"}).transitions().back() == "idle + SIGINT -> stop");
  CHECK(refusal("a.gv", text, {.stopState = "stpo"}) == "0: -k names 'stpo', which is not a state");
  CHECK(Reading("a.gv", text, {.dialect = "drawn"}).terminal().empty());
  CHECK(refusal("a.gv", text, {.dialect = "mealy"}) == "0: there is no dialect 'mealy'");
}

TEST_CASE("a learned model splits each label at its first slash") {
  const Reading model("m.dot", R"x(digraph g {
    s0 [shape=doublecircle]; s1
    s0 -> s1 [label="ACK+RST(V,0) / A|B/C"]
    s1 -> s0 [label=<a | b<br />x / y &amp; z>]
    __start0 [label="" shape=none]; __start0 -> s1 [label=<a<br />x>]
  })x");
  CHECK(model.format() == "DOT (learned model)");
  CHECK(model.states() == "s0 s1");
  CHECK(model.initial() == "s1");
  CHECK(model.accepting() == "s0");
  CHECK(model.terminal().empty());
  CHECK(model.transitions() == Lines{R"x(s0 + "ACK+RST(V,0)" -> s1 / "A|B/C")x", R"(s1 + a -> s0 / "x / y & z")",
                                     R"(s1 + b -> s0 / "x / y & z")"});
}

TEST_CASE("a Moore output belongs to the steps that enter its node") {
  const Reading model("m.dot", R"(digraph { __start0 -> a; a [label="a|x"]; b [label="{ b | y }"]; c [label="0 / z"]
    a -> b -> c -> a [label=e] })");
  CHECK(model.transitions() == Lines{"a + e -> b / y", "b + e -> c / z", "c + e -> a / x"});
  const Reading prose("m.dot", R"(digraph { a; b [label="WiFi / connect"]; a -> b [label="go on"] })");
  CHECK(prose.transitions() == Lines{R"(a + "go on" -> b)"});
}

TEST_CASE("a drawn graph starts at its marker, else its source, else its first node") {
  const std::string marker = GENERATE("shape=point", "style=invis", "label=\"\"", "shape=plaintext, label=start");
  const Reading marked("m.dot", "digraph { a -> b; b -> a; m [" + marker + "]; m -> b }");
  CHECK(marked.states() == "a b");
  CHECK(marked.initial() == "b");
  CHECK(marked.messages().empty());

  CHECK(Reading("m.dot", R"(digraph { key; b -> b; a -> b [label="x y"] })").initial() == "a");
  CHECK(Reading("m.dot", R"(digraph { node [label=""]; a -> b })").states() == "a b");
  const std::string ring = "digraph { b -> a -> b }";
  CHECK(Reading("m.dot", ring).messages() == Lines{"1: nothing marks the initial state, so it is the first node, 'b'"});
  const Reading told("m.dot", ring, {.initial = {"a"}});
  CHECK(told.initial() == "a");
  CHECK(told.messages().empty());
}

TEST_CASE("a drawn label holds events, guards and actions") {
  const Reading graph("m.dot", R"x(digraph {
    a -> b [label="go [n / 2 > x[1]] / beep, f(1, 2)\lhalt [!ok]\lgo\n[else]"]
    a -> b [label="wake\n(low power)"]
    a -> b [label="X / f [g] [h]"]
    a -> b [label="'/'"]
    b [shape=doublecircle]
  })x");
  CHECK(graph.transitions() == Lines{R"x(a + go [unknown "n / 2 > x[1]"] -> b / beep, "f(1, 2)")x",
                                     R"(a + halt [not unknown "ok"] -> b)", "a + go [else] -> b",
                                     R"x(a + "wake (low power)" -> b)x",
                                     R"(a + X [unknown "g" and unknown "h"] -> b / f)", R"(a + "'/'" -> b)"});
  CHECK(graph.terminal() == "b");
}

TEST_CASE("arrows count as they are drawn") {
  const Reading graph("m.dot", R"(digraph { s [shape=point]; s -> a; compound=true
    subgraph cluster_busy { b; c }
    b -> a [dir=back, label=go]
    b -> c [dir=both, xlabel=swap]
    c -> a [ltail=cluster_busy, label=stop]
    a -> c [style=invis]
  })");
  CHECK(graph.transitions() ==
        Lines{"a + go -> b", "b + swap -> c", "c + swap -> b", "b + stop -> a", "c + stop -> a"});
  CHECK(graph.messages() == Lines{"6: invisible edges are not transitions"});
}

TEST_CASE("a Stateless chart keeps its substates, actions and special triggers") {
  const Reading chart("m.dot", R"(digraph {
    legend [shape=none, label="🔒 Internal\l"];
    init [label="", shape=point]; init -> Off;
    On [label="On\n----------\nentry / start\lexit / stop\l"];
    subgraph cluster_On { label="Substates of\nOn"; Held;
      subgraph cluster_Held { label="Substates of\nHeld"; "cluster_Held-init" [label="", shape=point]; Music } }
    "cluster_Held-init" -> Music [label=""];
    Off -> On [label="Dial / ring"];
    On -> On [label="🔄 Again\l🔒 Mute\l🚫 Dial\l"];
    On -> Held [label="Hold"];
    Held -> On [label="Resume"];
  })");
  CHECK(chart.states() == "Off On(Held(Music) On_itself)");
  CHECK(chart.transitions() == Lines{"Off + Dial -> On / ring", "On + Again -> On", "On + Mute", "On + Dial",
                                     "On + Hold -> within Held", "Held + Resume -> On_itself"});
  const syntax::State& on = chart.body().states[1];
  CHECK(on.initial.at(0).text == "On_itself");
  CHECK(syntax::print(on.entry) == "output start");
  CHECK(syntax::print(on.exit) == "output stop");
}

TEST_CASE("Stateless for .NET labels a cluster with its superstate") {
  const Reading chart("m.dot", R"(digraph { node [shape=Mrecord]
    subgraph "clusterOn" { label = "On\n----------\nentry / start" "Held" [label="Held|entry / a\nexit / b"]; }
    subgraph "clusterOff" { label = "Off" "Dark" [label="Dark"]; }
    "Dark" -> "Held" [label="Dial"]; "Off" -> "Dark" [label="Dim"];
    init [label="", shape=point]; init -> "Off"
  })");
  CHECK(chart.states() == "Off(Dark Off_itself) On(Held On_itself)");
  const syntax::State& on = chart.body().states[1];
  CHECK(syntax::print(on.entry) == "output start");
  CHECK(syntax::print(on.children[0].entry) == "output a");
  CHECK(syntax::print(on.children[0].exit) == "output b");
}

TEST_CASE("nodes and edges have their true lines") {
  const Reading graph("m.dot",
                      "digraph {\r\n"
                      "  label=c; /* a -> b\r\n */ x [label=\"two\nlines -> c\"]\r\n"
                      "  x->a\r\n"
                      "  a->b\r\n"
                      "   ->c\r\n"
                      "  [color=red]\r\n"
                      "# 70\r\n"
                      "  c -> {a b}\r\n"
                      "}");
  CHECK(graph.transitionLines() == std::vector<uint32_t>{5, 6, 7, 10, 10});
  std::vector<uint32_t> lines;
  for (const syntax::State& state : graph.body().states) lines.push_back(state.name.place.location().line);
  CHECK(lines == std::vector<uint32_t>{3, 5, 6, 7});
}

TEST_CASE("a table's rows read as Graphviz reads them") {
  const Lines nodes = {"a", "\"a\"", "b", "7", "\"c d\"", "\"e\\\"\"", "é", "a:p", "{a b}", "-1.5"};
  const Lines attributes = {
      "[label=x]",         "[label=\"y/z\"]",     "[label=\"y/z\"]",       "[ label = 3 ]",    "[label=\"\"]",  "",
      "[label=\"p\\nq\"]", "[label=x][dir=back]", "[label=\"x\" + \"y\"]", "[label=\"&lt;\"]", "[label=x] -> b"};
  const Lines ends = {";", "\n", ";\n", " ", " // a -> b [label=no];\n", "; subgraph { a -> b [label=in]; } "};
  std::mt19937 random(1);
  const auto any = [&](const Lines& choices) { return choices[random() % choices.size()]; };
  const auto outcome = [](const std::string& text) {
    if (const std::string error = refusal("m.dot", text); error != "accepted") return Lines{error};
    const Reading graph("m.dot", text);
    Lines lines = graph.transitions();
    for (const uint32_t line : graph.transitionLines()) lines.push_back(std::to_string(line));
    lines.push_back(graph.states());
    return lines;
  };
  for (int round = 0; round < 200; ++round) {
    std::string rows;
    for (int row = 0; row < 12; ++row) {
      for (const std::string& part : {any(nodes), std::string(" -> "), any(nodes), any(attributes), any(ends)})
        rows += part;
    }
    INFO(rows);
    // With a default for edges, every row goes through Graphviz.
    CHECK(outcome("digraph { " + rows + "}") == outcome("digraph { edge []; " + rows + "}"));
  }
  CHECK(Reading("m.dot", "strict digraph { a; a -> b [label=x]; a -> b [label=y]; }").transitions() ==
        Lines{"a + y -> b"});
}

TEST_CASE("bad DOT is refused at its line, and the next file still reads") {
  CHECK(refusal("m.dot", "digraph {\n a [label=\"x\ny\"]\n a -> ;\n}") == "4: unexpected ';' in this graph");
  CHECK(refusal("m.dot", "digraph {\n a -> b\n") == "2: the graph ends too early");
  CHECK(refusal("m.dot", "digraph {\n a -> \"b\n}") == "2: this string is never closed");
  CHECK(refusal("m.dot", "digraph {\n a -> 2b\n}") == "2: a name that starts with a digit needs double quotes");
  CHECK(refusal("m.dot", "\ngraph { a -- b }") == "2: an undirected graph is no state machine");
  CHECK(refusal("m.dot", "digraph {}") == "1: this graph has no states");
  CHECK(refusal("m.dot", "") == "1: expected a graph");
  CHECK(refusal("m.dot", "digraph " + std::string(500, '{')) == "1: subgraphs are nested more than 100 deep");
  CHECK(Reading("m.dot", "digraph { a -> b }").states() == "a b");
}

TEST_CASE("what is too long for Graphviz is refused by its cause") {
  CHECK(refusal("m.dot", "digraph { a -> " + std::string(16000, '1') + "x }") ==
        "1: a name that starts with a digit needs double quotes");
  const auto withTip = [](size_t bytes) { return "digraph {\n a [tooltip=\"" + std::string(bytes, 'x') + "\"] }"; };
  CHECK(refusal("m.dot", withTip(16000)) == "accepted");
  CHECK(refusal("m.dot", withTip(17000)) == "2: this name, string or comment is longer than Graphviz's limit of 16 kB");
  const auto chain = [](int arrows) {
    std::string text = "digraph { s";
    for (int i = 0; i < arrows; ++i) text += " -> s" + std::to_string(i);
    return text + " }";
  };
  CHECK(refusal("m.dot", chain(4000)) == "1: this chain of arrows is too long for Graphviz to read");
  CHECK(refusal("m.dot", chain(2000)) == "accepted");
}

TEST_CASE("what follows a graph on its line is read too") {
  CHECK(refusal("m.dot", "digraph one { a -> b }digraph two { c -> d }") == "1: this file holds 2 machines");
  CHECK(refusal("m.dot", "digraph { a -> b } }") == "1: unexpected '}' in this graph");
}

TEST_CASE("one of several graphs is chosen by name or number") {
  const std::string text = "digraph one { a -> b }\ndigraph two { c -> d }";
  CHECK(refusal("m.dot", text) == "1: this file holds 2 machines");
  CHECK(Reading("m.dot", text, {.machine = "two"}).transitionLines() == std::vector<uint32_t>{2});
  CHECK(Reading("m.dot", text, {.machine = "1"}).states() == "a b");
}

TEST_CASE("a graph keeps the order and labels of its nodes and edges") {
  Sources sources;
  Diagnostics diagnostics;
  Doubts doubts;
  const dot::Graph graph =
      dot::readGraph(sources.add("m.dot", R"(digraph "an agent" { z; y [label=do_y]; y -> z [label="#"]; z -> y })"),
                     "", doubts, diagnostics);
  CHECK(graph.name == "an agent");
  CHECK(graph.nodes.at(0).id == "z");
  CHECK_FALSE(graph.nodes[0].label);
  CHECK(graph.nodes.at(1).label.value().shown == "do_y");
  CHECK(graph.edges.at(0).label.shown == "#");
  CHECK(graph.edges.at(1).label.shown.empty());
}

TEST_CASE("threads may read graphs at once") {
  const auto readMany = [](const std::string& name, int& right) {
    for (int round = 0; round < 100; ++round)
      right += Reading("m.dot", "digraph { a -> " + name + " }").states() == "a " + name;
  };
  int first = 0, second = 0;
  std::thread other([&] { readMany("b", first); });
  readMany("c", second);
  other.join();
  CHECK(first + second == 200);
}

}  // namespace
}  // namespace fsmcheck::testing
