// Parses clocks, invariants and timeouts.
#include <fmt/core.h>

#include "syntax/file_parser.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck::syntax {

Variable FileParser::clock() {
  Variable clock{in_.name("the clock's name"), {.kind = Type::Kind::Clock}};
  while (in_.atOnLine(TokenKind::LeftBracket)) {
    in_.advance();
    clock.type.dimensions.push_back(expressions_.itemOrSpan());
    in_.expect(TokenKind::RightBracket, "']'");
  }
  if (in_.at(TokenKind::Is) || in_.at(TokenKind::Colon))
    in_.unexpected("the end of the line", "a clock has no type, and starts at 0");
  clock.type.place = in_.since(clock.name.place);
  return clock;
}

Invariant FileParser::invariant() {
  Invariant invariant;
  if (!in_.accept(TokenKind::Star)) labels(invariant.states, "a state, or '*'");
  if (!in_.accept(TokenKind::Colon)) {
    in_.unexpected("':'", "write 'invariant S: x <= 5' to bound a clock, or 'check Name { always p }' to make a claim");
  }
  invariant.condition = expressions_.expression();
  return invariant;
}

/// What follows `after`. A delay is one token or stands in parentheses, since `[` and `/` have their own meanings here.
Trigger FileParser::timeout() {
  const Place start = in_.place();
  Trigger trigger{.kind = Trigger::Kind::After};
  if (!in_.at(TokenKind::LeftParen) && in_.peek().kind != TokenKind::DotDot) {
    trigger.name = in_.label("a delay");
  } else {
    Range delay{expressions_.duration()};
    std::string text = printDuration(*delay.low);
    if (in_.accept(TokenKind::DotDot)) text += ".." + printDuration(*(delay.high = expressions_.duration()));
    trigger.name = {std::move(text), in_.since(start)};
    trigger.delay = std::make_shared<const Range>(std::move(delay));
  }
  if (in_.atOnLine(TokenKind::Plus) || in_.atOnLine(TokenKind::Minus) || in_.atOnLine(TokenKind::Star)) {
    if (in_.peek().kind == TokenKind::Number || !in_.at(TokenKind::Minus))
      in_.unexpected("the end of the delay", "put a delay that is worked out in parentheses: 'after (2 * K)'");
  }
  return trigger;
}

}  // namespace fsmcheck::syntax
