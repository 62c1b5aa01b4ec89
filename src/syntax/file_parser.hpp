// The grammar above expressions. parser.cpp holds the declarations, type_parser.cpp types and channels,
// transition_parser.cpp transitions and actions, chart_parser.cpp nested states, and time_parser.cpp time.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/cursor.hpp"
#include "syntax/expression_parser.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

class FileParser {
 public:
  FileParser(Place text, Diagnostics& diagnostics, TokenTree* written = nullptr)
      : in_(text, diagnostics, written), expressions_(in_) {}

  File file();
  /// For a stretch of a table.
  void rows(absl::FunctionRef<void(Transition&)> visit);

 private:
  void topLevelItem(File& file);
  Import import();
  Enumeration enumeration();
  Machine machine();
  Query query(QueryKind kind);
  Comparison comparison();
  Compared compared();

  /// `machine` is null inside a `for`.
  void machineBody(Body& body, Machine* machine = nullptr);
  void machineItem(Body& body);
  /// Reads a declaration that may stand both in a machine and at the top, if one starts here.
  bool commonItem(Body& body, bool inMachine);
  [[noreturn]] void unknownItem(bool inMachine);
  ExprPtr fairItem();
  Variable variable();
  Event event();
  Definition definition();
  Repetition repetition(bool inMachine);
  std::vector<Name> parameterNames(std::string_view owner);
  void labels(std::vector<Name>& names, std::string_view expected);

  TypeDeclaration typeDeclaration();
  TypeDeclaration record();
  Parameter typedName(std::string_view expected);
  Type type();
  Type plainType();
  bool atTypeInParentheses() const;
  Channel channel();
  void channelOptions(Channel& channel);

  /// Each of these two reads its item if one starts here.
  bool machineSetting(Machine& machine);
  bool stateDeclaration(std::vector<State>& siblings, Body& body);
  void states(State::Kind kind, std::vector<State>& siblings, Body& body);
  void stateItem(State& state, Body& body);
  /// Takes a word that is a keyword only where a name follows it.
  bool acceptBeforeLabel(std::string_view word);
  /// `next` is the token after this one.
  bool startsLabel(const Token& next) const;

  Variable clock();
  Invariant invariant();
  Trigger timeout();

  bool atTransition() const;
  void addTransition(Body& body);
  Transition transition();
  Trigger trigger();
  Block block();
  Statement statement();
  void conditional(Statement& statement);
  void assignment(Statement& statement);

  /// Reads one item or more, with commas between them.
  template <class Read>
  void list(Read read) {
    do read();
    while (in_.accept(TokenKind::Comma));
  }

  Cursor in_;
  ExpressionParser expressions_;
  bool isRepeated_ = false;  // Within a family or a `for`.
  uint64_t transitions_ = 0;
};

}  // namespace fsmcheck::syntax
