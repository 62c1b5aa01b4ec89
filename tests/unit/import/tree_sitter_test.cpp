#include "import/tree_sitter.hpp"

#include "support/catch.hpp"

using namespace fsmcheck;
using namespace fsmcheck::tree_sitter;

TEST_CASE("nodes give their fields, text and place") {
  const Source source("A.java", "class A {\r\n  void f() { g(1, /* two */ \"b\"); }\r\n}");
  const Tree tree(Grammar::Java, source);
  Node call;
  tree.root().walk([&](Node node) {
    if (node.is("method_invocation")) call = node;
    return true;
  });
  CHECK(call.field("name").text() == "g");
  CHECK(call.field("arguments").children().size() == 2);
  CHECK(call.field("arguments").child(1).text() == "\"b\"");
  CHECK(call.place().location().line == 2);
  CHECK(call.parent().hasToken(";"));
  CHECK_FALSE(call.field("object").field("name").child(0));
  CHECK_FALSE(tree.root().syntaxError());
}

TEST_CASE("a syntax error has its line") {
  const Source source("a.tsx", "const a = <b/>;\nconst c = {d: 1,, ]};\n");
  const Tree tree(Grammar::Tsx, source);
  CHECK(tree.root().syntaxError().place().location().line == 2);
  CHECK_THROWS_AS(tree.root().requireValidSyntax(), InputError);
}

TEST_CASE("embedded text has the place that it came from") {
  const Source source("a.scxml", "<if cond='a &lt; b'>");
  const Tree tree(Grammar::TypeScript, "a < b", source.place(10, 8));
  const Node comparison = tree.root().child(0).child(0);
  CHECK(comparison.field("operator").is("<"));
  CHECK(comparison.place().text() == "a &lt; b");
}

TEST_CASE("code that nests too deeply is refused") {
  const Source source("a.ts", std::string(100000, '[') + std::string(100000, ']'));
  CHECK_THROWS_AS(Tree(Grammar::TypeScript, source), InputError);
}
