// Diagrams as other tools and textbooks write them, and the messages that say how a doubtful part was read.
#include <algorithm>

#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

bool says(const Reading& reading, const std::string& part) {
  const Lines messages = reading.messages();
  return std::any_of(messages.begin(), messages.end(),
                     [&](auto& each) { return each.find(part) != std::string::npos; });
}

std::string drawn(const std::string& statements) { return "digraph { s [shape=point]; s -> a; " + statements + " }"; }

TEST_CASE("names and clusters are those that Graphviz reads") {
  const Reading percent("m.dot", drawn(R"(a -> "%" [label=p]; "%" -> "%d" [label=d]; "%d" -> "%" [label="\T_\H"];
                                          "%" -> a [label=x];)"));
  CHECK(percent.transitions() ==
        Lines{R"(a + p -> "%")", R"("%" + d -> "%d")", R"("%d" + "%d_%" -> "%")", R"("%" + x -> a)"});

  const auto [name, attribute] = GENERATE(std::pair<std::string, std::string>{"Cluster_on", ""},
                                          std::pair<std::string, std::string>{"on", "cluster=true;"});
  const Reading cluster("m.dot", drawn("compound=true; subgraph " + name + " {" + attribute +
                                       " a; b } a -> off [label=x, ltail=" + name + "]"));
  CHECK(cluster.transitions() == Lines{"a + x -> off", "b + x -> off"});
  CHECK(cluster.messages().empty());
}

TEST_CASE("what an edge's attributes leave open is reported") {
  CHECK(says(Reading("m.dot", drawn("a -> b [ltail=on]")), "there is no cluster 'on'"));
  CHECK(
      says(Reading("m.dot", drawn("subgraph cluster_on { a; b } a -> b [ltail=cluster_on]")), "starts from 'a' alone"));
  CHECK(says(Reading("m.dot", drawn("a -> b [dir=none]")), "transition from 'a' to 'b'"));
  CHECK(says(Reading("m.dot", drawn("a -> b [label=go, headlabel=late]")), "without its label 'late'"));
  CHECK(says(Reading("m.dot", "strict " + drawn("a -> b [label=x]; a -> b [label=y];")), "'y' replaces the label 'x'"));
  CHECK(Reading("m.dot", drawn("a -> b [taillabel=go, dir=both, arrowtail=odot]")).transitions() ==
        Lines{"a + go -> b"});
}

TEST_CASE("a point that stands for a cluster is no state") {
  const Reading graph("m.dot", drawn(R"(compound=true; subgraph cluster_on { p [shape=point]; low; high; p -> high }
    a -> p [lhead=cluster_on, label=start]; p -> a [ltail=cluster_on, label=stop])"));
  CHECK(graph.states() == "a low high");
  CHECK(graph.initial() == "a");
  CHECK(graph.transitions() == Lines{"a + start -> high", "low + stop -> a", "high + stop -> a"});

  const Reading inner("m.dot", drawn("subgraph cluster_on { p [shape=point]; p -> low } a -> low"));
  CHECK(inner.initial() == "a");
  CHECK(says(inner, "'p' is read as the start of its cluster"));
}

TEST_CASE("a textbook's labels are lists, ranges and the empty word") {
  const auto read = [](const std::string& label) {
    return Reading("m.dot", drawn("b [shape=doublecircle]; b -> a [label=z]; a -> b [label=\"" + label + "\"]"));
  };
  CHECK(read("x, y").transitions() == Lines{"b + z -> a", "a + x -> b", "a + y -> b"});
  CHECK(read("x,&epsilon;").transitions() == Lines{"b + z -> a", "a + x -> b", "a -> b"});
  CHECK(read("[x-y_]").transitions() == Lines{"b + z -> a", "a + x -> b", "a + y -> b", "a + _ -> b"});
  CHECK(read("0-9").transitions().size() == 11);
  CHECK(read("Σ").transitions() == Lines{"b + z -> a", "a + z -> b"});
  CHECK(read("x/u, y/v").transitions() == Lines{"b + z -> a", "a + x -> b / u", "a + y -> b / v"});
  CHECK(says(read("x, Z → AZ"), "is read as the name of one event"));
  CHECK(says(read("λ"), "'λ' is read as the empty word"));
}

TEST_CASE("a label that can be read in two ways says how it was read") {
  const auto [label, transitions, message] = GENERATE(table<std::string, Lines, std::string>({
      {"reject | withdraw", {"A + reject -> B", "A + withdraw -> B"}, "the 2 events 'reject', 'withdraw'"},
      {"wait, then retry", {R"(A + "wait, then retry" -> B)"}, "is read as one event"},
      {"I/O", {"A + I -> B / O"}, "the event 'I' with the action 'O'"},
      {"POST /orders/:id/pay", {R"(A + "POST /orders/:id/pay" -> B)"}, "starts a path"},
      {"GET /orders / log", {R"(A + "GET /orders" -> B / log)"}, "starts a path"},
      {"open https://a.example/b", {R"(A + "open https://a.example/b" -> B)"}, "starts a path"},
      {"push /creak", {"A + push -> B / creak"}, "with the action 'creak'"},
      {R"("yes,no/maybe")", {R"(A + "yes,no/maybe" -> B)"}, ""},
      {"recv[0]", {R"(A + "recv[0]" -> B)"}, ""},
  }));
  const Reading diagram("m.mmd", "stateDiagram\n[*] --> A\nA --> B : " + label);
  CHECK(diagram.transitions() == transitions);
  CHECK((message.empty() ? diagram.messages().empty() : says(diagram, message)));
}

TEST_CASE("doubts are few, and a Mealy machine has none") {
  CHECK(Reading("m.dot", drawn(R"(a -> b [label="0/1"]; b -> a [label="1/0"])")).messages().empty());
  std::string edges;
  for (int number = 0; number < 50; ++number) edges += "a -> b [label=\"go,n" + std::to_string(number) + "\"];";
  const Reading graph("m.dot", drawn(edges));
  CHECK(graph.messages().size() == 3);
  CHECK(says(graph, "(and 47 more like it)"));
}

TEST_CASE("Mermaid reports the lines that look as if they had a meaning") {
  const auto read = [](const std::string& line) { return Reading("m.mmd", "stateDiagram\n[*] --> A\n" + line); };
  CHECK(says(read("A : On Entry: beep"), "is read as a description, and gives no output"));
  CHECK(says(read("A : poke / beep"), "not as a transition on 'poke'"));
  CHECK(says(read("A --> [H]"), "no history states"));
  CHECK(says(read("class A red; A --> B"), "this arrow is left out"));
  CHECK(says(read("state A as B"), "'B' is no name of it"));
  CHECK(syntax::print(read(R"(state "Idle<br>entry / beep" as A)").body().states[0].entry) == "output beep");
}

TEST_CASE("TLC's dump starts in each filled node and keeps every action") {
  const Reading dump("m.dot", R"x(strict digraph DiskGraph { node [shape=box,style=rounded]
    subgraph cluster_graph {
    -5 [label="/\\ x = 0",style = filled]
    7 [label="/\\ x = 5",style = filled]
    -5 -> 1 [label="Step(1, 2)"]; 1 [label="/\\ x = 1"];
    -5 -> 1 [label="Jump"];
    1 -> 1 [style="dashed",color="lightgray"];
    1 -> 9 [label="Step"]; 9 [label="/\\ x = 9",style = filled, fillcolor=lightyellow];
    {rank = same; -5;7;} }
    subgraph cluster_legend { node [style=filled,shape=record] Step [label="Step",fillcolor=2] } })x");
  CHECK(dump.format() == "DOT (TLC)");
  CHECK(dump.states() == "-5 7 1");
  CHECK(dump.initial() == "-5 7");
  CHECK(dump.transitions() == Lines{R"x("-5" + "Step(1, 2)" -> "1")x", R"("-5" + Jump -> "1")"});
  CHECK(says(dump, "outside its model"));
}

TEST_CASE("a stochastic model loses its probabilities") {
  const auto read = [](const std::string& first, const std::string& second) {
    return Reading("m.dot", "digraph { __start0 -> a; a [label=ok]; b [label=lost]; a -> a [label=\"" + first +
                                "\"]; a -> b [label=\"" + second + "\"] }");
  };
  CHECK(read("go:0.9", "go:1e-1").transitions() == Lines{"a + go -> a / ok", "a + go -> b / lost"});
  CHECK(read("go/x:0.9", "go/y:0.1").transitions() == Lines{"a + go -> a / x", "a + go -> b / y"});
  CHECK(read("0.9", "0.1").transitions() == Lines{"a + step -> a / ok", "a + step -> b / lost"});
  CHECK(read("ch:0", "ch:1").transitions() == Lines{R"(a + "ch:0" -> a)", R"(a + "ch:1" -> b)"});
  CHECK(says(read("go:0.9", "stop"), "is read as part of a name"));
  CHECK(says(read("x / push(A)", "y / pop(A)"), "does not depend on a stack"));
}

TEST_CASE("a dynamic transition of Stateless is one step") {
  const std::string start = R"(digraph { node [shape=Mrecord] init [label="", shape=point]; init -> A; B;
    Decision1 [shape=diamond, label=Function]; A -> Decision1 [label="Close [open]"];)";
  const Reading known("m.dot",
                      start + R"(Decision1 -> B [label="Close / greet [short]"]; Decision1 -> A [label="Close []"] })");
  CHECK(known.states() == "A B");
  CHECK(known.transitions() ==
        Lines{R"(A + Close [unknown "open"] -> B / greet)", R"(A + Close [unknown "open"] -> A)"});
  const Reading open("m.dot", start + "}");
  CHECK(open.transitions().size() == 2);
  CHECK(says(open, "may lead to any state"));

  const Reading mermaid("m.mmd",
                        "stateDiagram-v2\nstate Decision1 <<choice>>\nA --> Decision1 : Close\n"
                        "Decision1 --> B : Close [short]\nDecision1 --> C : Close [long]\n[*] --> A");
  CHECK(mermaid.states() == "A B C");
  CHECK(mermaid.transitions() == Lines{"A + Close -> B", "A + Close -> C"});
}

TEST_CASE("Stateless for .NET nests its clusters by name, and lists the entry actions of a loop that enters again") {
  const Reading chart("m.dot", R"(digraph { node [shape=Mrecord]
    subgraph clusterA { label = "A" B [label="B|entry / hi"]; }
    subgraph clusterB { label = "B\n----------\nentry / hi" C; }
    B -> B [label="Again / hi"]; B -> B [label="Poke"]; init [label="", shape=point]; init -> A })");
  CHECK(chart.states() == "A(B(C B_itself) A_itself)");
  CHECK(chart.transitions() == Lines{"B + Again -> B", "B + Poke"});
  CHECK(syntax::print(chart.body().states[0].children[0].entry) == "output hi");
}

TEST_CASE("Python's transitions joins its labels and highlights its state") {
  const std::string start = R"(digraph { graph [directed=true "strict"=false] a [label="a\l"]
    b [label="b\l" fillcolor=darksalmon peripheries=2] a -> b [label="go [x & !y] | jump"] b -> b [label="poke [internal]"])";
  const Reading graph("m.dot", start + "}");
  CHECK(graph.format() == "DOT (Python transitions)");
  CHECK(graph.initial() == "b");
  CHECK(graph.accepting().empty());
  CHECK(graph.transitions() == Lines{R"(a + go [unknown "x" and not unknown "y"] -> b)", "a + jump -> b", "b + poke"});
  CHECK(says(Reading("m.dot", start + "a [fillcolor=azure] }"), "drawn after a transition"));

  const Reading mermaid("m.mmd",
                        "stateDiagram-v2\nclassDef s_default fill:white\na --> a: go | poke [internal]\n[*] --> a");
  CHECK(mermaid.transitions() == Lines{"a + go -> a", "a + poke"});
}

}  // namespace
}  // namespace fsmcheck::testing
