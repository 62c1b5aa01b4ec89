#include "import/core/tree_sitter.hpp"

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

TEST_CASE("error recovery that goes round in circles is stopped at its line") {
  const Source source("a.js", "const a = 1;\nc/{y:{i/s:e:(})");
  CHECK_THROWS_WITH(Tree(Grammar::Tsx, source), Catch::Matchers::StartsWith("a.js:2:"));
}

TEST_CASE("text that the lexer reads many times over is not taken for such a circle") {
  std::string text = "let é = '𝄞'\n";
  for (int line = 0; line < 1500; ++line) text += "//\n";
  const Source source("a.js", text + "é++");
  const Tree tree(Grammar::Tsx, source);
  CHECK_FALSE(tree.root().syntaxError());
  CHECK(tree.root().child(1).child(0).field("argument").text() == "é");
}

TEST_CASE("a comparison with something that could be a type is a comparison") {
  const Grammar grammar = GENERATE(Grammar::TypeScript, Grammar::Tsx);
  const std::string right = GENERATE("(-3)", "((+3))", "[-3][0]", "(typeof y)", "(-3) + 1");
  const Source source("a.ts", "x<" + right + " && y;\nlet a: A<[-1]>, b: B<(typeof c)[0]> = ' < (-3)'; // < (");
  const Tree tree(grammar, source);
  REQUIRE_FALSE(tree.root().syntaxError());
  const Node comparison = tree.root().child(0).child(0).field("left");
  CHECK(comparison.field("operator").is("<"));
  CHECK(comparison.field("right").text() == right);
}

TEST_CASE("such a comparison hides no error, and is never read as a call") {
  const Source broken("a.ts", "x < (-3);\ny = ];");
  CHECK(Tree(Grammar::TypeScript, broken).root().syntaxError().place().location().line == 2);
  const Source doubtful("a.ts", "f(a < b, c < (-3));");
  const Tree tree(Grammar::TypeScript, doubtful);
  CHECK((tree.root().syntaxError() || tree.root().child(0).child(0).field("arguments").children().size() == 2));
}

TEST_CASE("a node may have more than 65,535 children") {
  std::string text = "x\n";
  for (int line = 0; line < 70000; ++line) text += "//\n";
  const Source source("a.js", text + "y");
  CHECK(Tree(Grammar::Tsx, source).root().children().size() == 2);
}
