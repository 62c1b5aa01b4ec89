// Expressions: precedence, contextual keywords, the forms that are refused, limits, and printing.
#include <random>
#include <string>

#include "support/catch.hpp"
#include "support/messages.hpp"
#include "syntax/operators.hpp"
#include "syntax/parser.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::syntax {
namespace {

ExprPtr read(const std::string& text) {
  static Sources sources;
  Diagnostics diagnostics;
  return parseExpression(sources.add("formula", text), diagnostics);
}

/// The tree in prefix form, which shows how it is grouped.
std::string shape(const Expr& expr) {
  if (expr.operands.empty()) return print(expr);
  const Operator* op = operatorOf(expr.kind);
  std::string text = op                              ? std::string(op->spelling)
                     : expr.kind == ExprKind::Call   ? "call"
                     : expr.kind == ExprKind::Index  ? "index"
                     : expr.kind == ExprKind::Primed ? "prime"
                                                     : "member";
  if (!expr.text.empty()) text += " " + expr.text;
  for (const ExprPtr& operand : expr.operands) text += " " + shape(*operand);
  return "(" + text + ")";
}

std::string shape(const std::string& text) { return shape(*read(text)); }
std::string errors(const std::string& text) {
  return errorsOf([&] { read(text); });
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("operators bind as the manual lists them") {
  CHECK(shape("a iff b implies c or d and e until f") == "(iff a (implies b (or c (and d (until e f)))))");
  CHECK(shape("a until b and c or d implies e iff f") == "(iff (implies (or (and (until a b) c) d) e) f)");
  CHECK(shape("a implies b implies c") == "(implies a (implies b c))");
  CHECK(shape("a until b since c") == "(until a (since b c))");
  CHECK(shape("a and b and c or d or e") == "(or (and a b c) d e)");
  CHECK(shape("not a == b until c") == "(until (not (== a b)) c)");
  CHECK(shape("always x + 1 < 2 * -y % 3") == "(always (< (+ x 1) (% (* 2 (- y)) 3)))");
  CHECK(shape("a - b - c + d") == "(+ (- (- a b) c) d)");
  CHECK(shape("a / b div c") == "(div (/ a b) c)");
  CHECK(shape("x + 1 in 0..N-1 and p") == "(and (in (+ x 1) 0 (- N 1)) p)");
  CHECK(shape("!a && b || c => d") == "(implies (or (and (not a) b) c) d)");
  CHECK(shape("p and all i in 0..2: q or r") == "(and p (all i 0 2 (or q r)))");
  CHECK(shape("if a then 1 else if b then 2 else 3 + 4") == "(if a 1 (if b 2 (+ 3 4)))");
  CHECK(shape("enabled P[i].E(n > 1) and q") == "(and (enabled (call (member E (index P i)) (> n 1))) q)");
  CHECK(shape("a[i]' >= 0.5") == "(>= (prime (index a i)) 0.5)");
}

TEST_CASE("a word is a keyword only where its construct fits") {
  CHECK(shape("next") == "next");
  CHECK(shape("next next") == "(next next)");
  CHECK(shape("next - 1 < count") == "(< (- next 1) count)");
  CHECK(shape("enabled and once") == "(and enabled once)");
  CHECK(shape("count in 0..max") == "(in count 0 max)");
  CHECK(shape("count count in 0..1: state") == "(count count 0 1 state)");
  CHECK(shape("next (p)") == "(next p)");
  CHECK(shape("next(p)") == "(call next p)");
  CHECK(read("state state")->kind == ExprKind::StateName);
  CHECK(shape("event M[1].C[0](n > 1)") == "(call (index (event C (index M 1)) 0) (> n 1))");
  CHECK(read(R"(unknown "a.length > \"1\"")")->text == R"(a.length > "1")");
}

TEST_CASE("forms that read one way and mean another are refused with both spellings") {
  CHECK(errors("always a implies b") ==
        "1:1: 'always' before 'implies' needs parentheses | write 'always (a implies b)' or '(always a) implies b'");
  CHECK(errors("p implies eventually (x > 1) or q") ==
        "1:11: 'eventually' before 'or' needs parentheses | write 'eventually ((x > 1) or q)' or '(eventually (x > 1)) "
        "or q'");
  CHECK(errors("next x >= x") ==
        "1:6: 'next' before a comparison needs parentheses | write 'next (x >= x)', or 'x' >= x' to compare across the "
        "step");
  for (const char* refused :
       {"always a and b", "not always a and b", "always a and eventually b", "always a until b", "always a or always b",
        "previously x == 1", "always next x in 0..1", "always eventually a and eventually b"}) {
    CHECK_THAT(errors(refused), Catch::Matchers::EndsWith("'") || Catch::Matchers::EndsWith("step"));
  }
  for (const char* fine :
       {"always a and always b and always c", "eventually a and eventually b", "(always a) or b", "a implies always b",
        "always eventually a and always eventually b", "next (x >= 1)", "next a and b", "once x > 1"}) {
    CHECK(errors(fine).empty());
  }
}

TEST_CASE("errors in expressions say what to write") {
  CHECK(errors("0 < x < 3") == "1:7: comparisons do not chain | join them with 'and', or write 'x in low..high'");
  CHECK(errors("x = 1") == "1:3: expected the end of the line, found '=' | write '==' to compare");
  CHECK(errors("(a -> b)") == "1:4: expected ')', found '->' | in a formula, write 'implies'");
  CHECK(errors("größe ≤ 1") == "1:7: unexpected character '≤' | write '<='");
  CHECK(errors("a and") == "1:6: expected an expression at the end of the line");
  CHECK(errors("if a then b") ==
        "1:12: expected 'else' at the end of the line | for a condition with no 'else', write 'a implies b'");
  CHECK(errors("\"a") == "1:1: this quoted name is not closed | add '\"' before the end of the line");
  CHECK(errors("caf\xE9") == "1:4: this text is not UTF-8 | save the file as UTF-8 text");
  CHECK(errors("") == "1:1: expected an expression");
}

TEST_CASE("long chains are read, and deep nesting is refused") {
  CHECK(read("a" + repeated(" or a", 5000))->operands.size() == 5001);
  CHECK(errors("1" + repeated(" + x - y", 5000)).empty());
  for (const std::string& deep :
       {repeated("(", 100000), repeated("not ", 100000) + "a", repeated("-", 100000) + "1",
        "a" + repeated(" implies a", 5000), "a" + repeated(" * a", 5000), "a" + repeated("[0]", 5000),
        repeated("state ", 5000) + "a", repeated("if a then b else ", 5000) + "c"}) {
    CHECK_THAT(errors(deep), Catch::Matchers::EndsWith("nested more than 256 levels deep | name its parts with 'def'"));
  }
}

TEST_CASE("a name is quoted only if it must be") {
  CHECK(printName("next") == "next");
  CHECK(printName("состояние_1") == "состояние_1");
  for (const std::string name : {"and", "0", "user.login", "", " a", "a→b", "say \"hi\"\\\n", "//"}) {
    CHECK(printName(name).front() == '"');
    CHECK(read(printName(name))->text == name);
  }
}

ExprPtr randomExpr(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 8 == 0) {
    const std::array<const char*, 8> names = {"a", "next", "enabled", "count", "state", "unknown", "if", "x y"};
    return random() % 4 == 0 ? leaf(ExprKind::Number, "1", {})
                             : leaf(ExprKind::Name, names[random() % names.size()], {});
  }
  const Operator& op = kOperators[random() % kOperators.size()];
  if (op.level == Precedence::Atom) {
    return compound(random() % 2 == 0 ? ExprKind::Index : ExprKind::Call,
                    {randomExpr(random, 0), randomExpr(random, depth - 1)}, {});
  }
  Expr expr{op.kind, op.level == Precedence::Binder && op.kind != ExprKind::If ? "i" : ""};
  const int count = op.level == Precedence::Binder || op.kind == ExprKind::In ? 3 : op.isInfix() ? 2 : 1;
  for (int i = 0; i < count; ++i) expr.operands.push_back(randomExpr(random, depth - 1));
  return std::make_shared<const Expr>(std::move(expr));
}

TEST_CASE("any tree prints as text that reads back to it") {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    const ExprPtr expr = randomExpr(random, 4);
    const std::string text = print(*expr);
    CAPTURE(text);
    REQUIRE(shape(text) == shape(*expr));
  }
}

}  // namespace
}  // namespace fsmcheck::syntax
