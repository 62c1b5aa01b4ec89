// Parses transitions and their actions.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "syntax/file_parser.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::syntax {

using Kind = TokenKind;

/// A word such as `initial` starts a transition, as its source, if what follows fits no declaration.
bool FileParser::atTransition() const {
  if (in_.at(Kind::Star) || in_.at(Kind::Quoted) || in_.at(Kind::Number) || in_.at(Kind::Minus)) return true;
  if (!in_.at(Kind::Word) && !in_.token().isReserved()) return false;
  const Kind next = in_.peek().kind;
  return next == Kind::Plus || next == Kind::Arrow || next == Kind::Comma || next == Kind::LeftBracket ||
         next == Kind::Dot;
}

void FileParser::addTransition(Body& body) {
  if (++transitions_ > kMaxTransitions)
    fail(in_.place(), fmt::format("a spec can have at most {} transitions", kMaxTransitions));
  in_.markTransition();
  if (isRepeated_) return body.transitions.push_back(transition());

  Table& table = body.table;
  const bool followsRow = !table.stretches.empty() && in_.follows(table.stretches.back());
  const Transition row = transition();
  if (!followsRow) table.stretches.push_back(row.place);
  table.stretches.back() = table.stretches.back().through(row.place);
  const auto hasBrackets = [](const Trigger& trigger) { return trigger.index || trigger.pattern; };
  if (row.guard || !row.action.empty() || std::any_of(row.triggers.begin(), row.triggers.end(), hasBrackets))
    ++table.rowsWithCode;
  ++table.rows;
  table.needsChart = table.needsChart || needsChart(row);
}

void FileParser::rows(absl::FunctionRef<void(Transition&)> visit) {
  in_.items([&] {
    Transition row = transition();
    visit(row);
  });
}

Transition FileParser::transition() {
  const Place start = in_.place();
  Transition transition;
  if (!in_.accept(Kind::Star)) list([&] { transition.sources.push_back(in_.qualifiedLabel("a source state")); });
  if (in_.accept(Kind::Plus)) {
    transition.eventless = in_.accept(Kind::Always);
    if (!transition.eventless) list([&] { transition.triggers.push_back(trigger()); });
  }
  if (in_.at(Kind::LeftBracket)) transition.guard = expressions_.bracketed();
  if (in_.accept(Kind::Arrow)) {
    if (acceptBeforeLabel("within")) transition.scope = Scope::Internal;
    list([&] { transition.targets.push_back(in_.qualifiedLabel("a target state")); });
    if (in_.atOnLine(Kind::LeftBracket)) {
      in_.abandon(in_.place(), "the guard must stand before '->'", "write 'source + EVENT [guard] -> target'");
    }
    if (in_.at(Kind::Colon)) in_.unexpected("the end of the line", "write 'source + EVENT -> target'");
  } else if (in_.at(Kind::Implies) || in_.at(Kind::Is) || in_.atOnLine(Kind::Minus)) {
    in_.unexpected("'->'", in_.at(Kind::Minus) ? "put a name that holds '-' in double quotes" : "");
  } else if (transition.triggers.empty() && !transition.eventless &&
             !(transition.sources.empty() && (in_.at(Kind::LeftBrace) || in_.at(Kind::Slash)))) {
    in_.unexpected("'+' or '->'", "a transition with no event needs a target");
  }
  if (in_.accept(Kind::Slash)) list([&] { transition.outputs.push_back(in_.qualifiedLabel("an output")); });
  if (in_.at(Kind::LeftBrace)) transition.action = block();
  transition.place = in_.since(start);
  return transition;
}

Trigger FileParser::trigger() {
  if (const Place place = in_.place(); in_.accept(Kind::Else)) return {{"else", place}, nullptr, Trigger::Kind::Else};
  if (in_.at(Kind::Star)) in_.unexpected("an event", "every event is written 'else'");
  if (acceptBeforeLabel("after")) return timeout();
  // `after(1)` gives an argument to an event of that name.
  if (in_.token().isWord("after") && in_.peek().kind == Kind::LeftParen &&
      in_.peek().text.data() != in_.token().text.data() + in_.token().text.size() && in_.acceptWord("after"))
    return timeout();
  if (acceptBeforeLabel("done")) return {in_.label("a state"), nullptr, Trigger::Kind::DoneOf};
  Trigger trigger{in_.qualifiedLabel("an event")};
  if (in_.at(Kind::LeftBracket) && in_.peek().kind != Kind::Else) trigger.index = expressions_.bracketed();
  Pattern pattern;
  if (trigger.index && in_.accept(Kind::Dot)) pattern.message = in_.label("a message");
  if (in_.atOnLine(Kind::LeftParen)) pattern.arguments = expressions_.arguments();
  if (in_.atOnLine(Kind::Question) || in_.atOnLine(Kind::Not)) {
    in_.unexpected("the end of the line",
                   "receive with 'source + channel.MESSAGE', and send with '{ send channel.MESSAGE(1) }'");
  }
  if (pattern.message || !pattern.arguments.empty())
    trigger.pattern = std::make_shared<const Pattern>(std::move(pattern));
  return trigger;
}

Block FileParser::block() {
  Block statements;
  in_.block([&] { statements.push_back(statement()); });
  return statements;
}

Statement FileParser::statement() {
  const Place start = in_.place();
  const Token next = in_.peek();
  Statement statement;
  if (in_.accept(Kind::If)) {
    conditional(statement);
  } else if (next.isName() && in_.acceptWord("for")) {
    statement.kind = Statement::Kind::For;
    statement.name = in_.name("a name");
    in_.expect(Kind::In, "'in'");
    statement.range = expressions_.range();
    statement.body = block();
  } else if (startsLabel(next) && in_.acceptWord("output")) {
    statement.kind = Statement::Kind::Output;
    statement.name = in_.label("an output");
  } else if (acceptBeforeLabel("let")) {
    statement.kind = Statement::Kind::Let;
    statement.name = in_.name("a name");
    if (!in_.accept(Kind::Is)) in_.unexpected("'='", fmt::format("write 'let {} = value'", statement.name.text));
    statement.value = expressions_.expression();
  } else if (acceptBeforeLabel("send")) {
    statement.kind = Statement::Kind::Send;
    statement.value = expressions_.postfix();
  } else if (next.kind != Kind::Assign && next.kind != Kind::LeftBracket && next.kind != Kind::Dot &&
             in_.acceptWord("assert")) {
    statement.kind = Statement::Kind::Assert;
    statement.value = expressions_.expression();
  } else if (acceptBeforeLabel("raise")) {
    statement.kind = Statement::Kind::Raise;
    statement.name = in_.label("an event");
  } else {
    assignment(statement);
  }
  statement.place = in_.since(start);
  return statement;
}

void FileParser::conditional(Statement& statement) {
  statement.kind = Statement::Kind::If;
  statement.value = expressions_.expression();
  if (in_.at(Kind::Then)) in_.unexpected("'{'", "in an action, write 'if c { ... } else { ... }'");
  if (in_.at(Kind::Is)) in_.unexpected("'{'", "write '==' to compare");
  statement.body = block();
  if (!in_.accept(Kind::Else)) return;
  if (in_.at(Kind::If)) {
    const Cursor::Level level(in_);
    statement.otherwise.push_back(this->statement());
  } else {
    statement.otherwise = block();
  }
}

void FileParser::assignment(Statement& statement) {
  if (!in_.token().isName()) in_.unexpected("a statement");
  statement.target = expressions_.postfix();
  if (!in_.accept(Kind::Assign)) {
    const bool ends = in_.token().startsLine || in_.at(Kind::Semicolon) || in_.at(Kind::RightBrace);
    if (const ExprKind kind = statement.target->kind; kind == ExprKind::Call || (kind == ExprKind::Name && ends)) {
      statement.kind = Statement::Kind::Call;
      statement.value = std::exchange(statement.target, nullptr);
      return;
    }
    if (in_.at(Kind::Not)) in_.unexpected("':='", "write 'send channel.MESSAGE(1)'");
    if (in_.at(Kind::Question) || statement.target->text == "receive" || statement.target->text == "recv")
      in_.unexpected("':='", "receiving is a transition: 'source + channel.MESSAGE -> target'");
    if (statement.target->text == "var" && in_.token().isName()) in_.unexpected("':='", "write 'let name = value'");
    if (statement.target->text == "while")
      in_.unexpected("':='", "a loop is 'for x in D { ... }', or a transition that is taken again");
    const bool counts = in_.at(Kind::Plus) || in_.at(Kind::Minus);
    const bool isPrimed = statement.target->kind == ExprKind::Primed;
    const std::string_view target = (isPrimed ? statement.target->operands[0] : statement.target)->place.text();
    in_.unexpected("':='", counts ? fmt::format("write '{0} := {0} {1} {2}'", target, in_.token().text,
                                                in_.peek(2).kind == Kind::LeftBrace ? "{x}" : "1")
                                  : fmt::format("write '{} := value'", target));
  }
  if (in_.accept(Kind::Any)) {
    statement.kind = Statement::Kind::Choose;
    if (in_.accept(Kind::In)) statement.range = expressions_.range();
  } else {
    statement.value = expressions_.expression();
  }
  if (in_.at(Kind::Comma)) in_.unexpected("the end of the line", "separate statements with ';'");
}

}  // namespace fsmcheck::syntax
