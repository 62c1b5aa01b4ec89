#include "syntax/expression_parser.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "syntax/unknown.hpp"

namespace fsmcheck::syntax {
namespace {

using Kind = TokenKind;

/// A minus does not count: `next - 1` may subtract from a variable. See possiblePrefix.
bool startsOperand(const Token& token) {
  switch (token.kind) {
    case Kind::Word:
    case Kind::Quoted:
    case Kind::Number:
    case Kind::LeftParen:
    case Kind::Not:
    case Kind::Always:
    case Kind::Eventually:
    case Kind::If:
    case Kind::True:
    case Kind::False:
    case Kind::Terminal:
    case Kind::Deadlock: return true;
    default: return false;
  }
}

/// `forall x in s`, Alloy's `all x: s` or `let x = e in`, of which the first word has been read as a name.
void refuseBinder(const Expr& word, Cursor& in) {
  const bool isAll = word.text == "forall" || word.text == "all";
  const Kind after = in.peek().kind;
  if ((word.text == "let" && after == Kind::Is) || (word.text == "LET" && after == Kind::Equal))
    in.abandon(word.place, "'let' is a statement", "write it on a line before this one, or name the value with 'def'");
  if ((!isAll && word.text != "exists" && word.text != "some") || (after != Kind::In && after != Kind::Colon)) return;
  in.abandon(word.place, "this is not how a quantifier is written",
             fmt::format("write '{} {} in s: condition'", isAll ? "all" : "some", in.token().text));
}

}  // namespace

const Expr* possiblePrefix(const Expr& comparison) {
  const Expr* use = &comparison;
  while (!use->operands.empty() && !use->operands[0]->operands.empty()) use = use->operands[0].get();
  if (use->kind != ExprKind::Subtract && (use->kind != ExprKind::Call || use->operands.size() != 2)) return nullptr;
  const Expr& word = *use->operands[0];
  if (word.kind != ExprKind::Name || word.place.offset != comparison.place.offset) return nullptr;
  const Operator* op = operatorOf({Kind::Word, false, word.place.text()}, false);
  return op && op->level == Precedence::Prefix ? use : nullptr;
}

ExprPtr ExpressionParser::expression(Precedence least) {
  const Cursor::Level level(in_);
  const Place start = in_.place();
  ExprPtr left = prefixed();
  if (left->kind == ExprKind::Name && in_.token().isName() && in_.continues(in_.token())) refuseBinder(*left, in_);
  while (const Operator* op = infixHere()) {
    if (op->level < least) break;
    left = op->level == Precedence::Sum ? sum(std::move(left), start) : infix(*op, std::move(left), start);
  }
  return left;
}

Range ExpressionParser::range() {
  ExprPtr low = expression(Precedence::BitOr);
  return {std::move(low), in_.accept(Kind::DotDot) ? expression(Precedence::BitOr) : nullptr};
}

ExprPtr ExpressionParser::itemOrSpan() {
  const Place start = in_.place();
  ExprPtr item = expression();
  if (!in_.accept(Kind::DotDot)) return item;
  ExprPtr high = expression(Precedence::BitOr);
  return node(ExprKind::Span, {std::move(item), std::move(high)}, in_.since(start));
}

std::vector<ExprPtr> ExpressionParser::arguments() {
  in_.expect(Kind::LeftParen, "'('");
  return listUntil(Kind::RightParen, {});
}

ExprPtr ExpressionParser::bracketed() {
  in_.expect(Kind::LeftBracket, "'['");
  const Place start = in_.place();
  ExprPtr inside = in_.accept(Kind::Else) ? leaf(ExprKind::Else, {}, start) : expression();
  close(Kind::RightBracket, "']'");
  return inside;
}

const Operator* ExpressionParser::infixHere() const {
  if (in_.atOnLine(Kind::Not) && in_.peek().kind == Kind::In) return operatorOf(ExprKind::In);
  if (in_.at(Kind::Word) && !in_.token().isWord("leadsto")) return nullptr;
  const bool continues =
      in_.continues(in_.token()) || (in_.at(Kind::Word) && !in_.peek().startsLine && startsOperand(in_.peek()));
  return continues ? operatorOf(in_.token(), true) : nullptr;
}

/// The operator that starts here. A word that is not reserved is one only if what it needs follows.
const Operator* ExpressionParser::prefixHere() const {
  const Operator* op = operatorOf(in_.token(), false);
  if (!op || op->token != Kind::Word) return op;
  const Token next = in_.peek();
  if (!in_.continues(next) || (next.kind == Kind::Not && in_.peek(2).kind == Kind::In)) return nullptr;
  if (op->level == Precedence::Binder) {
    const Kind after = next.isName() ? in_.peek(2).kind : Kind::End;
    return after == Kind::In || after == Kind::Comma ? op : nullptr;
  }
  if (next.isWord("leadsto") && in_.continues(in_.peek(2)) && startsOperand(in_.peek(2))) return nullptr;
  if (op->kind == ExprKind::Unknown) return next.kind == Kind::Quoted ? op : nullptr;
  if (op->level == Precedence::Atom) return next.isName() ? op : nullptr;
  // `next(i)` may call a `def`, so it is read as a call, and means the operator where there is no such `def`.
  const bool call = next.kind == Kind::LeftParen && next.text.data() == in_.token().text.data() + op->spelling.size();
  return startsOperand(next) && !call ? op : nullptr;
}

ExprPtr ExpressionParser::infix(const Operator& op, ExprPtr left, Place start) {
  std::vector<ExprPtr> operands;
  operands.reserve(2);
  operands.push_back(std::move(left));
  if (in_.at(Kind::Slash) && in_.peek().kind == Kind::Is) in_.unexpected("an operator", "for '/=', write '!='");
  const bool isNegated = in_.accept(Kind::Not);  // `x not in s`
  do {
    in_.advance();
    if (op.kind == ExprKind::In) {
      const Range ends = range();
      operands.push_back(ends.low);
      if (ends.high) operands.push_back(ends.high);
    } else {
      operands.push_back(expression(op.groupsRight() ? op.level : tighter(op.level)));
    }
  } while ((op.kind == ExprKind::And || op.kind == ExprKind::Or) && infixHere() == &op);

  const Operator* next = infixHere();
  if (op.level == Precedence::Comparison && next && next->level == Precedence::Comparison) {
    const ExprKind between = operands.back()->kind;
    in_.abandon(in_.place(), "comparisons do not chain",
                between == ExprKind::BitAnd  ? "'&' is for bits and sets; write 'and'"
                : between == ExprKind::BitOr ? "'|' is for bits; write 'or'"
                                             : "join them with 'and', or write 'x in low..high'");
  }
  if (op.kind == ExprKind::BitXor) refusePower(*operands[0], *operands[1], in_.since(start));
  ExprPtr whole = node(op.kind, std::move(operands), in_.since(start));
  return isNegated ? node(ExprKind::Not, {std::move(whole)}, in_.since(start)) : whole;
}

/// In `2^N - 1` and `3 * x^2`, the operands that stand next to the sign tell what was meant.
void ExpressionParser::refusePower(const Expr& left, const Expr& right, Place whole) {
  const auto isArithmetic = [](const Expr& expr) {
    return expr.kind >= ExprKind::Add && expr.kind <= ExprKind::Modulo;
  };
  const Expr* base = &left;
  const Expr* exponent = &right;
  while (isArithmetic(*base)) base = base->operands.back().get();
  while (isArithmetic(*exponent)) exponent = exponent->operands.front().get();
  const uint32_t gap = exponent->place.offset - base->place.offset - base->place.length;
  const std::string_view a = base->place.text();
  const bool isBase = (a == "2" || a == "10") && whole.text()[base->place.offset + a.size() - whole.offset] != ')';
  if (!isBase && (gap != 1 || exponent->place.text() != "2")) return;
  in_.report(
      whole, "'^' is exclusive or, not a power",
      fmt::format("write 'pow({}, {})'; for the bits, write the number with '0x' or '0b'", a, exponent->place.text()));
}

ExprPtr ExpressionParser::sum(ExprPtr first, Place start) {
  std::vector<Addend> addends{{std::move(first), false, in_.since(start)}};
  while (in_.atOnLine(Kind::Plus) || in_.atOnLine(Kind::Minus)) {
    const bool subtracted = in_.at(Kind::Minus);
    in_.advance();
    const Place from = in_.place();
    ExprPtr addend = expression(Precedence::Product);
    addends.push_back({std::move(addend), subtracted, in_.since(from)});
  }
  return joinAddends(addends);
}

/// A short sum groups to the left. A long one is halved to keep the tree shallow, which exact arithmetic allows.
ExprPtr ExpressionParser::joinAddends(std::span<const Addend> addends) {
  constexpr size_t kLongestChain = 32;
  if (addends.size() == 1) return addends.front().expr;
  const size_t split = addends.size() > kLongestChain ? addends.size() / 2 : addends.size() - 1;
  const bool sameSign = addends[split].subtracted == addends.front().subtracted;
  return node(sameSign ? ExprKind::Add : ExprKind::Subtract,
              {joinAddends(addends.first(split)), joinAddends(addends.subspan(split))},
              addends.front().place.through(addends.back().place));
}

ExprPtr ExpressionParser::prefixed(bool underAlways) {
  const Operator* op = prefixHere();
  if (!op) return suffixed();
  if (op->level == Precedence::Atom) return postfix();
  return op->level == Precedence::Binder ? binder(*op) : unary(*op, underAlways);
}

ExprPtr ExpressionParser::unary(const Operator& op, bool underAlways) {
  const Place start = in_.place();
  in_.advance();
  const Place afterWord = in_.place();
  const bool lasting = op.kind == ExprKind::Always || op.kind == ExprKind::Eventually;
  std::vector<ExprPtr> operands;
  if (lasting && atDeadline() && in_.acceptWord("within")) {
    operands.push_back(duration());
    if (const Operator* next = infixHere(); next && next->level > Precedence::Comparison)
      in_.unexpected("a condition", "put a time that is worked out in parentheses: 'within (K + 1) p'");
  }
  const Place from = in_.place();
  ExprPtr operand;
  if (const Operator* inner = prefixHere(); inner && inner->level == Precedence::Prefix) {
    const Cursor::Level level(in_);
    operand = prefixed(underAlways || lasting);
  } else {
    operand = expression(op.level);
  }
  if (operand->place.offset == from.offset) refuseLooseComparison(op, *operand);
  operands.push_back(std::move(operand));
  ExprPtr whole = node(op.kind, std::move(operands), in_.since(start));
  if (lasting && !underAlways) refuseLooseConnective(op, whole->place, in_.since(afterWord), in_.since(from));
  return whole;
}

/// `within` may also be a state, or a `def` that is called.
bool ExpressionParser::atDeadline() const {
  if (!in_.token().isWord("within")) return false;
  const Token next = in_.peek();
  if (!in_.continues(next) || next.isWord("leadsto")) return false;
  const bool isCall = next.text.data() == in_.token().text.data() + in_.token().text.size();
  return next.kind == Kind::Number || next.isName() || (next.kind == Kind::LeftParen && !isCall);
}

void ExpressionParser::refuseLooseConnective(const Operator& op, Place whole, Place afterWord, Place operand) {
  const Operator* connective = infixHere();
  if (!connective || connective->level > Precedence::Until) return;
  if (connective->kind == ExprKind::And && in_.peek().kind == op.token) return;
  const Place start = in_.place();
  in_.advance();
  expression(connective->level);
  const std::string_view rest = in_.since(start).text();
  in_.report(in_.since(whole), fmt::format("'{}' before '{}' needs parentheses", op.spelling, start.text()),
             fmt::format("write '{} {}({} {})' or '({}) {}'", op.spelling,
                         afterWord.text().substr(0, operand.offset - afterWord.offset), operand.text(), rest,
                         whole.text(), rest));
}

void ExpressionParser::refuseLooseComparison(const Operator& op, const Expr& operand) {
  const Operator* inner = operatorOf(operand.kind);
  if (op.kind != ExprKind::Next && op.kind != ExprKind::Previously) return;
  if (!inner || inner->level != Precedence::Comparison || possiblePrefix(operand)) return;
  const std::string_view text = operand.place.text();
  const Place left = operand.operands.front()->place;
  const size_t prime = left.offset + left.length - operand.place.offset;
  const std::string primed = fmt::format("{}'{}", text.substr(0, prime), text.substr(prime));
  in_.report(operand.place, fmt::format("'{}' before a comparison needs parentheses", op.spelling),
             op.kind == ExprKind::Next
                 ? fmt::format("write 'next ({})', or '{}' to compare across the step", text, primed)
                 : fmt::format("write 'previously ({})'; to compare across a step, prime the later value, as in '{}'",
                               text, primed));
}

ExprPtr ExpressionParser::binder(const Operator& op) {
  const Place start = in_.place();
  in_.advance();
  if (op.kind == ExprKind::If) {
    ExprPtr condition = expression();
    close(Kind::Then, "'then'");
    ExprPtr then = expression();
    if (!in_.accept(Kind::Else)) in_.unexpected("'else'", "for a condition with no 'else', write 'a implies b'");
    ExprPtr otherwise = expression();
    return node(op.kind, {std::move(condition), std::move(then), std::move(otherwise)}, in_.since(start));
  }
  return quantifier(op.kind, start);
}

/// Several variables are quantifiers within each other.
ExprPtr ExpressionParser::quantifier(ExprKind kind, Place start) {
  std::vector<std::pair<Name, Range>> variables;
  do {
    const size_t first = variables.size();
    do variables.emplace_back(in_.name("a name"), Range());
    while (in_.accept(Kind::Comma));
    if (!in_.accept(Kind::In)) in_.unexpected("'in'", "write 'all x in 0..3: condition'");
    const Range ends = range();
    for (size_t i = first; i < variables.size(); ++i) variables[i].second = ends;
  } while (in_.accept(Kind::Comma));
  in_.expect(Kind::Colon, "':'");
  ExprPtr body = expression();
  for (size_t i = variables.size(); i-- > 0;) {
    const auto& [name, ends] = variables[i];
    std::vector<ExprPtr> operands = {ends.low, ends.high, std::move(body)};
    std::erase(operands, nullptr);
    const bool addsUp = kind == ExprKind::Count && i + 1 < variables.size();
    body = node(addsUp ? ExprKind::Sum : kind, std::move(operands), in_.since(start), name.text);
  }
  return body;
}

ExprPtr ExpressionParser::set() {
  const Place start = in_.place();
  in_.advance();
  in_.joinLines();
  std::vector<ExprPtr> items;
  while (!in_.at(Kind::RightBrace)) {
    items.push_back(itemOrSpan());
    if (items.size() == 1 && in_.accept(Kind::Colon)) return comprehension(items[0], start);
    if (!in_.accept(Kind::Comma)) break;
  }
  in_.splitLines();
  close(Kind::RightBrace, "'}'");
  return node(ExprKind::Set, std::move(items), in_.since(start));
}

/// The rest of `{x in s: c}` or `{e: x in s}`, after the colon.
ExprPtr ExpressionParser::comprehension(const ExprPtr& head, Place start) {
  const ExprPtr tail = expression();
  const auto binds = [](const Expr& part) {
    return part.kind == ExprKind::In && part.operands[0]->kind == ExprKind::Name;
  };
  const bool filters = binds(*head);
  const Expr& binder = filters ? *head : *tail;
  if (!binds(binder))
    in_.abandon(in_.since(start), "this set has no variable",
                "write '{x in s: condition}' or '{value: x in s}'; a record is written 'Name(field = value)'");
  in_.splitLines();
  close(Kind::RightBrace, "'}'");
  std::vector<ExprPtr> operands(binder.operands.begin() + 1, binder.operands.end());
  operands.push_back(filters ? tail : head);
  return node(filters ? ExprKind::Filter : ExprKind::Map, std::move(operands), in_.since(start),
              binder.operands[0]->text);
}

ExprPtr ExpressionParser::postfix() {
  const Place start = in_.place();
  if (const Operator* op = prefixHere(); op && op->level == Precedence::Atom) {
    const Cursor::Level level(in_);
    in_.advance();
    if (op->kind != ExprKind::Unknown) return withKind(op->kind, postfix(), start);
    Name code = in_.name("the foreign code");
    if (!in_.continues(in_.token()) || in_.peek().kind != Kind::Number || !in_.acceptWord("as"))
      return leaf(op->kind, std::move(code.text), in_.since(start));
    std::string tie(in_.place().text());
    in_.advance();
    return identified(leaf(op->kind, std::move(code.text), in_.since(start)), {}, std::move(tie));
  }
  return suffixed();
}

ExprPtr ExpressionParser::suffixed() {
  const Place start = in_.place();
  ExprPtr result = primary();
  while (in_.continues(in_.token())) {
    if (in_.accept(Kind::Dot)) {
      const bool terminal = in_.accept(Kind::Terminal);
      std::string member = terminal ? "" : in_.label("a name after '.'").text;
      result = node(terminal ? ExprKind::Terminal : ExprKind::Member, {result}, in_.since(start), std::move(member));
    } else if (in_.accept(Kind::LeftBracket)) {
      ExprPtr index = expression();
      close(Kind::RightBracket, "']'");
      result = node(ExprKind::Index, {result, std::move(index)}, in_.since(start));
    } else if (in_.accept(Kind::LeftParen)) {
      std::vector<ExprPtr> operands = listUntil(Kind::RightParen, {result});
      result = node(ExprKind::Call, std::move(operands), in_.since(start));
    } else if (in_.accept(Kind::Prime)) {
      result = node(ExprKind::Primed, {result}, in_.since(start));
    } else {
      break;
    }
  }
  return result;
}

/// `reference` with its last name marked as a state's, an event's or an output's.
ExprPtr ExpressionParser::withKind(ExprKind kind, const ExprPtr& reference, Place start) {
  const Place place = start.through(reference->place);
  std::vector<ExprPtr> operands = reference->operands;
  if (reference->kind == ExprKind::Name || reference->kind == ExprKind::Member) {
    return node(kind, std::move(operands), place, reference->text);
  }
  if (operands.empty() || reference->kind == ExprKind::Terminal) in_.abandon(reference->place, "expected a name");
  operands.front() = withKind(kind, operands.front(), start);
  return node(reference->kind, std::move(operands), place, reference->text);
}

ExprPtr ExpressionParser::primary() {
  const Place start = in_.place();
  if (in_.token().isName()) return leaf(ExprKind::Name, in_.name("a name").text, start);
  if (in_.accept(Kind::Number)) return leaf(ExprKind::Number, std::string(start.text()), start);
  if (in_.accept(Kind::True)) return leaf(ExprKind::True, {}, start);
  if (in_.accept(Kind::False)) return leaf(ExprKind::False, {}, start);
  if (in_.accept(Kind::Terminal)) return leaf(ExprKind::Terminal, {}, start);
  if (in_.accept(Kind::Deadlock)) return leaf(ExprKind::Deadlock, {}, start);
  if (in_.accept(Kind::LeftBracket)) {
    std::vector<ExprPtr> items = listUntil(Kind::RightBracket, {});
    const bool isBox =
        items.empty() && in_.continues(in_.token()) && !infixHere() &&
        (in_.at(Kind::LeftParen) || in_.at(Kind::Not) || in_.token().isName() || in_.token().text == "<>");
    if (isBox) in_.abandon(in_.since(start), "'[]' is an empty list", "in a formula, write 'always'");
    return node(ExprKind::List, std::move(items), in_.since(start));
  }
  if (in_.at(Kind::LeftBrace)) return set();
  if (in_.token().text == "#" && in_.peek().text.data() == in_.token().text.data() + 1 && in_.peek().isName())
    in_.abandon(in_.place(), "unexpected character '#'", "write 'size(s)', or '//' for a comment");
  if (in_.at(Kind::ShiftLeft)) in_.unexpected("an expression", "a list is written '[a, b]'");
  if (in_.at(Kind::Any)) in_.unexpected("an expression", "'any' stands alone after ':='");
  in_.expect(Kind::LeftParen, "an expression");
  ExprPtr inside = expression();
  close(Kind::RightParen, "')'");
  return inside;
}

std::vector<ExprPtr> ExpressionParser::listUntil(Kind closer, std::vector<ExprPtr> items) {
  while (!in_.at(closer)) {
    if (closer == Kind::RightParen && in_.token().isName() && in_.peek().kind == Kind::Is) {
      Name field = in_.name("a field's name");
      in_.advance();
      ExprPtr value = expression();
      items.push_back(node(ExprKind::Field, {std::move(value)}, in_.since(field.place), std::move(field.text)));
    } else if (closer == Kind::RightParen && in_.token().isName() && in_.peek().kind == Kind::Colon) {
      in_.abandon(in_.place(), "a name takes '=' here, not ':'", fmt::format("write '{} = value'", in_.token().text));
    } else {
      items.push_back(expression());
    }
    if (!in_.accept(Kind::Comma)) break;
  }
  close(closer, closer == Kind::RightParen ? "')'" : "']'");
  return items;
}

void ExpressionParser::close(Kind closer, std::string_view expected) {
  if (in_.accept(closer)) return;
  if (in_.at(Kind::Is) || in_.at(Kind::Assign)) in_.unexpected(expected, "write '==' to compare");
  in_.unexpected(expected, in_.at(Kind::Arrow) && closer == Kind::RightParen ? "in a formula, write 'implies'" : "");
}

int ExpressionParser::heightOf(const Expr& expr) const {
  if (expr.operands.empty()) return 0;
  if (const auto known = heights_.find(&expr); known != heights_.end() && expr.place.length > kMaxNesting)
    return known->second;
  int below = 0;
  for (const ExprPtr& operand : expr.operands) below = std::max(below, heightOf(*operand));
  return below + 1;
}

/// Chains such as `a * b * c` grow a tree with no recursion here, so its height is measured too. Each level takes a
/// character at least.
ExprPtr ExpressionParser::node(ExprKind kind, std::vector<ExprPtr> operands, Place place, std::string text) {
  auto made = std::make_shared<const Expr>(Expr{kind, std::move(text), std::move(operands), place});
  if (place.length <= kMaxNesting) return made;
  heights_.erase(made.get());  // One that is gone may have had its address.
  const int height = heightOf(*made);
  if (height > kMaxNesting) in_.tooDeep(place);
  heights_[made.get()] = height;
  return made;
}

}  // namespace fsmcheck::syntax
