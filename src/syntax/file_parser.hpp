// The grammar above expressions. parser.cpp holds the declarations, and transition_parser.cpp transitions and actions.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/cursor.hpp"
#include "syntax/expression_parser.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

class FileParser {
 public:
  FileParser(const Source& source, Diagnostics& diagnostics) : in_(source, diagnostics), expressions_(in_) {}

  File file();

 private:
  void topLevelItem(File& file);
  Import import();
  Enumeration enumeration();
  Machine machine();
  Query query(QueryKind kind);

  void machineBody(Body& body);
  void machineItem(Body& body);
  /// Reads a declaration that may stand both in a machine and at the top, if one starts here.
  bool commonItem(Body& body, bool inMachine);
  [[noreturn]] void unknownItem(bool inMachine);
  Variable variable();
  Event event();
  Definition definition();
  Repetition repetition(bool inMachine);
  Type type();
  bool atTypeInParentheses() const;
  void labels(std::vector<Name>& names, std::string_view expected);

  bool atTransition() const;
  void transition(Transition& transition);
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
};

}  // namespace fsmcheck::syntax
