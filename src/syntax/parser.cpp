#include "syntax/parser.hpp"

#include <algorithm>
#include <utility>

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include "syntax/file_parser.hpp"
#include "syntax/table.hpp"

namespace fsmcheck::syntax {
namespace {

using Kind = TokenKind;

/// What to write for a word that starts a declaration in Promela, TLA+, Alloy or a programming language.
std::string foreignHint(std::string_view word) {
  constexpr auto kMeant = std::to_array<std::pair<std::string_view, std::string_view>>({
      {" assert ltl INVARIANT PROPERTY THEOREM property ", "write 'check'"},
      {" chan queue ", "write 'channel c: fifo 2 { MESSAGE(n: 0..3) }'"},
      {" struct typedef class ", "write 'record R { field: 0..3 }'"},
      {" sig ", "write 'record R { field: 0..3 }', or for atoms 'type Node = symmetric 3'"},
      {" mtype ", "write 'enum E { a, b }'"},
      {" proctype process active module MODULE ", "write 'machine M { ... }'"},
      {" VARIABLE VARIABLES variables byte bit bool int ", "write 'var x: 0..3 = 0'"},
      {" CONSTANT CONSTANTS ", "write 'const N = 3'"},
      {" inline macro procedure ", "write 'action name(a) { ... }'"},
      {" pred fun function let ", "write 'def name(a) = value'"},
      {" fact ASSUME Init ", "write 'init condition'"},
  });
  for (const auto& [words, meant] : kMeant) {
    if (words.find(fmt::format(" {} ", word)) != std::string_view::npos) return std::string(meant);
  }
  return {};
}

}  // namespace

File parse(const Source& source, Diagnostics& diagnostics) {
  File file = parseOutline(source, diagnostics);
  readTables(file);
  return file;
}

File parseOutline(const Source& source, Diagnostics& diagnostics) {
  File file = FileParser(source.place(0, source.text().size()), diagnostics).file();
  diagnostics.throwIfErrors();
  return file;
}

File parseRecovering(const Source& source, Diagnostics& diagnostics, TokenTree& written) {
  written = {&source};
  return FileParser(source.place(0, source.text().size()), diagnostics, &written).file();
}

ExprPtr parseExpression(const Source& source, Diagnostics& diagnostics) {
  Cursor in(source.place(0, source.text().size()), diagnostics);
  ExpressionParser parser(in);
  std::vector<ExprPtr> lines;
  in.items([&] { lines.push_back(parser.expression()); });
  diagnostics.throwIfErrors();
  if (lines.empty()) fail(in.place(), "expected an expression");
  const Place whole = lines.front()->place.through(lines.back()->place);
  return lines.size() == 1 ? lines.front() : compound(ExprKind::And, std::move(lines), whole);
}

ExprPtr parseAsPrefixed(const Expr& comparison) {
  Diagnostics diagnostics;
  Cursor in(comparison.place, diagnostics);
  in.joinLines();
  ExprPtr whole;
  in.items([&] { whole = ExpressionParser(in).afterPrefix(); });
  diagnostics.throwIfErrors();
  return whole;
}

File FileParser::file() {
  File file;
  in_.items([&] { topLevelItem(file); });
  return file;
}

void FileParser::topLevelItem(File& file) {
  if (in_.acceptWord("machine")) {
    file.machines.push_back(machine());
  } else if (in_.acceptWord("import")) {
    file.imports.push_back(import());
  } else if (in_.acceptWord("enum")) {
    file.enumerations.push_back(enumeration());
  } else if (in_.acceptWord("type")) {
    file.types.push_back(typeDeclaration());
  } else if (in_.acceptWord("record")) {
    file.types.push_back(record());
  } else if (in_.acceptWord("channel")) {
    file.channels.push_back(channel());
  } else if (in_.acceptWord("const")) {
    list([&] {
      Name name = in_.name("the constant's name");
      in_.expect(Kind::Is, "'='");
      file.constants.push_back({std::move(name), expressions_.expression()});
    });
  } else if (in_.acceptWord("run")) {
    file.queries.push_back(query(QueryKind::Run));
  } else if (in_.acceptWord("reach")) {
    file.queries.push_back(query(QueryKind::Reach));
  } else if (in_.acceptWord("check")) {
    file.queries.push_back(query(QueryKind::Check));
  } else if (in_.acceptWord("equiv")) {
    file.queries.push_back(query(QueryKind::Equiv));
  } else if (!commonItem(file.body, false)) {
    unknownItem(false);
  }
}

Import FileParser::import() {
  Import import;
  if (!in_.at(Kind::Quoted)) in_.unexpected("a path in double quotes");
  import.path = in_.name("a path");
  for (;;) {
    const bool onLine = !in_.token().startsLine;
    if (onLine && in_.acceptWord("as")) {
      import.alias = in_.name("a name for the machine");
    } else if (onLine && in_.acceptWord("machine")) {
      import.machine = in_.label("the name of a machine in that file").text;
    } else if (in_.acceptWord("initial")) {
      labels(import.initial, "a state");
    } else if (in_.acceptWord("accepting")) {
      labels(import.accepting, "a state");
    } else if (in_.at(Kind::Semicolon) && (in_.peek().isWord("initial") || in_.peek().isWord("accepting"))) {
      in_.advance();
    } else {
      return import;
    }
  }
}

Enumeration FileParser::enumeration() {
  Enumeration enumeration{in_.name("the enum's name")};
  in_.block([&] {
    list([&] {
      if (!in_.at(Kind::RightBrace)) enumeration.members.push_back(in_.name("a member's name"));
    });
  });
  return enumeration;
}

Machine FileParser::machine() {
  Machine machine;
  machine.name = in_.name("the machine's name");
  if (in_.accept(Kind::LeftBracket)) {
    if (in_.peek().kind != Kind::In) in_.unexpected("an index and its range", "write 'machine M[i in 0..3]'");
    machine.index = in_.name("the name of the index");
    in_.advance();
    machine.indices = expressions_.range();
    in_.expect(Kind::RightBracket, "']'");
  }
  machineBody(machine.body, &machine);
  return machine;
}

Query FileParser::query(QueryKind kind) {
  Query query{kind, in_.name("the query's name")};
  if (kind == QueryKind::Equiv) {
    query.comparison = comparison();
  } else {
    in_.block([&] { query.formulas.push_back(expressions_.expression()); });
  }
  for (;;) {
    if (!query.steps && in_.peek(2).kind != Kind::In && in_.acceptWord("for")) {
      query.steps = expressions_.expression(Precedence::Sum);
    } else if (!query.expect && in_.acceptWord("expect")) {
      const std::string_view count = in_.token().text;
      if (count != "0" && count != "1")
        in_.unexpected("0 or 1", "1 says that such a trace exists, and 0 that none does");
      query.expect = count == "1";
      in_.advance();
    } else {
      return query;
    }
  }
}

void FileParser::machineBody(Body& body, Machine* machine) {
  const bool wasRepeated = std::exchange(isRepeated_, !machine || machine->index);
  const absl::Cleanup restore = [&] { isRepeated_ = wasRepeated; };
  in_.block([&] {
    if (atTransition()) return addTransition(body);
    if (!machine || !machineSetting(*machine)) machineItem(body);
  });
}

void FileParser::machineItem(Body& body) {
  if (stateDeclaration(body.states, body)) return;
  if (in_.acceptWord("internal")) {
    if (!in_.acceptWord("events")) in_.unexpected("'events'");
    list([&] { body.events.emplace_back(event()).internal = true; });
  } else if (in_.acceptWord("initial")) {
    labels(body.initial, "a state");
  } else if (in_.accept(Kind::Terminal)) {
    labels(body.terminal, "a state");
  } else if (in_.acceptWord("accepting")) {
    labels(body.accepting, "a state");
  } else if (in_.acceptWord("committed")) {
    labels(body.committed, "a state");
  } else if (in_.acceptWord("invariant")) {
    body.invariants.push_back(invariant());
  } else if (in_.acceptWord("listens")) {
    list([&] {
      Trigger& event = body.listens.emplace_back(Trigger{in_.qualifiedLabel("an event")});
      if (in_.atOnLine(Kind::LeftBracket)) event.index = expressions_.bracketed();
    });
  } else if (!commonItem(body, true)) {
    unknownItem(true);
  }
}

bool FileParser::commonItem(Body& body, bool inMachine) {
  if (in_.acceptWord("var")) {
    list([&] { body.variables.push_back(variable()); });
  } else if (in_.acceptWord("clock")) {
    list([&] { body.variables.push_back(clock()); });
  } else if (in_.acceptWord("urgent")) {
    list([&] { body.urgent.push_back(fairItem()); });
  } else if (in_.acceptWord("events")) {
    list([&] { body.events.push_back(event()); });
  } else if (in_.acceptWord("outputs")) {
    labels(body.outputs, "an output's name");
  } else if (in_.acceptWord("def")) {
    body.definitions.push_back(definition());
  } else if (in_.acceptWord("action")) {
    Action action{in_.name("the action's name"), parameterNames("an 'action'")};
    action.body = block();
    body.actions.push_back(std::move(action));
  } else if (in_.acceptWord("init")) {
    if (in_.at(Kind::LeftBrace)) in_.unexpected("a condition", "write 'init x < y', with no braces");
    body.inits.push_back(expressions_.expression());
  } else if (in_.acceptWord("for")) {
    body.repetitions.push_back(repetition(inMachine));
  } else if (const bool strong = in_.acceptWord("strong"); in_.acceptWord("fair")) {
    list([&] { body.fairness.push_back({fairItem(), strong}); });
  } else if (strong) {
    in_.unexpected("'fair'");
  } else {
    return false;
  }
  return true;
}

void FileParser::unknownItem(bool inMachine) {
  std::vector<std::string> here = {"machine", "import", "const", "enum",  "type", "record",
                                   "channel", "run",    "reach", "check", "equiv"};
  std::vector<std::string> elsewhere = {"states",   "initial", "terminal", "accepting", "listens",  "state",
                                        "parallel", "final",   "internal", "invariant", "committed"};
  if (inMachine) here.swap(elsewhere);
  const std::string_view word = in_.token().text;
  const auto among = [&](const auto& words) { return std::find(words.begin(), words.end(), word) != words.end(); };
  if (among(here)) in_.abandon(in_.place(), fmt::format("'{}' cannot stand inside 'for'", word), "move it out");
  if (among(elsewhere) && inMachine) {
    in_.abandon(in_.place(), fmt::format("'{}' cannot stand inside a machine", word),
                "move it to the top level, or close the machine with '}' before it");
  }
  if (among(elsewhere) || (!inMachine && atTransition())) {
    in_.abandon(
        in_.place(),
        fmt::format("{} must stand inside a machine", among(elsewhere) ? fmt::format("'{}'", word) : "a transition"),
        word == "invariant" ? "there it bounds a clock; to claim that p always holds, write 'check Name { always p }'"
                            : "put it in 'machine Name { ... }'");
  }
  here.insert(here.end(),
              {"var", "events", "outputs", "def", "action", "init", "for", "fair", "strong", "clock", "urgent"});
  std::string hint = foreignHint(word);
  if (hint.empty()) hint = suggest(word, here);
  if (hint.empty() && inMachine) hint = "a transition is written 'source + EVENT -> target'";
  in_.unexpected(inMachine ? "a declaration or a transition" : "a declaration", std::move(hint));
}

ExprPtr FileParser::fairItem() {
  if (in_.token().isName()) return expressions_.postfix();
  Name event = in_.label("an event or a machine");
  return leaf(ExprKind::Name, std::move(event.text), event.place);
}

Variable FileParser::variable() {
  Variable variable{in_.name("the variable's name")};
  if (!in_.accept(Kind::Colon)) {
    in_.unexpected("':' and a type", fmt::format("write 'var {}: 0..9 = 0'", variable.name.place.text()));
  }
  variable.type = type();
  if (in_.at(Kind::Assign)) in_.unexpected("'='", "':=' is for actions");
  if (in_.accept(Kind::Is) && !in_.accept(Kind::Any)) variable.initial = expressions_.expression();
  return variable;
}

Event FileParser::event() {
  Event event{in_.label("an event's name")};
  if (in_.accept(Kind::LeftBracket)) {
    event.indices = expressions_.range();
    in_.expect(Kind::RightBracket, "']'");
  }
  if (in_.accept(Kind::LeftParen) && !in_.accept(Kind::RightParen)) {
    list([&] { event.parameters.push_back(typedName("an argument's name")); });
    in_.expect(Kind::RightParen, "')'");
  }
  return event;
}

std::vector<Name> FileParser::parameterNames(std::string_view owner) {
  std::vector<Name> names;
  if (!in_.accept(Kind::LeftParen) || in_.accept(Kind::RightParen)) return names;
  list([&] { names.push_back(in_.name("a parameter's name")); });
  if (!in_.accept(Kind::RightParen))
    in_.unexpected("')'", in_.at(Kind::Colon) ? fmt::format("{} takes no types", owner) : "");
  return names;
}

Definition FileParser::definition() {
  Definition definition{in_.name("a name"), parameterNames("a 'def'")};
  in_.expect(Kind::Is, "'='");
  definition.body = expressions_.expression();
  return definition;
}

Repetition FileParser::repetition(bool inMachine) {
  Repetition repetition{in_.name("a name")};
  in_.expect(Kind::In, "'in'");
  repetition.range = expressions_.range();
  if (inMachine) {
    machineBody(repetition.body);
  } else {
    in_.block([&] {
      if (!commonItem(repetition.body, false)) unknownItem(false);
    });
  }
  return repetition;
}

void FileParser::labels(std::vector<Name>& names, std::string_view expected) {
  list([&] { names.push_back(in_.label(expected)); });
}

}  // namespace fsmcheck::syntax
