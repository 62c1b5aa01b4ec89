// JavaScript and TypeScript modules, with each identifier tied to its declaration.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "import/core/tree_sitter.hpp"

namespace fsmcheck::js {

using tree_sitter::Node;

struct Module;

struct Binding {
  Node declaration;  // A variable_declarator, function, enum or import_statement. Null for a parameter and the like.
  Node function;     // The function that it is local to, or null.
  std::string imported;  // The name that an import takes: `default`, or `*` for the whole module.
  const Module* module = nullptr;
  bool reassigned = false;  // By plain statements of its own function, which evaluation can follow.
  bool unstable = false;    // It gets another value in a way that evaluation cannot follow.
};

struct Module {
  std::string path;
  Node root;
  std::map<std::string, Binding*, std::less<>> topLevel;
  std::map<std::string, Node, std::less<>> types;  // Null where a name is declared more than once.
  bool mayChangeObjects = false;                   // By its own code, or by that of another file of the project.
  bool isImported = false;
};

using Bindings = absl::flat_hash_map<const void*, Binding*>;

/// Ties the identifiers of a module to bindings, which it keeps in `storage`.
void resolveScopes(Module& module, std::deque<Binding>& storage, Bindings& bindings);

class Program {
 public:
  explicit Program(Sources& sources) : sources_(sources) {}

  /// Throws an InputError if it does not parse.
  const Module& addFile(const Source& source);
  /// Null if the text is no expression.
  Node addExpression(std::string_view text, Place origin);

  /// Null for a global.
  const Binding* binding(Node identifier) const;

  const Module& moduleOf(Node node) const;

  /// What a module gives for a name: an expression or a declaration's name, or a type's declaration.
  struct Export {
    const Module* module = nullptr;
    Node node;
  };
  /// Follows an import to a file of the project. The node is null for a package, or for a file or name that is not
  /// there.
  Export follow(const Binding& import, std::string_view name);
  /// The module that an import or export statement names. Null for a package, or a file that is not there.
  const Module* open(const Module& importer, Node statement);
  /// Every file that the imports lead to.
  std::vector<const Module*> openAll();

 private:
  Module& add(std::string path, Node root);
  Export findExport(const Module& module, std::string_view name, std::set<const Module*>& visited);

  Sources& sources_;
  std::deque<tree_sitter::Tree> trees_;
  std::deque<Module> modules_;
  std::map<std::string, const Module*> byPath_;
  std::deque<Binding> storage_;
  Bindings bindings_;
};

bool isRelativeImport(Node statement);
bool isFunction(Node node);
/// The patterns of a function's parameters, each perhaps wrapped with its type and default.
std::vector<Node> parametersOf(Node function);
/// The identifiers and properties that a pattern binds or assigns.
std::vector<Node> targetsOf(Node pattern);
/// Without parentheses, casts and `!`.
Node unwrap(Node expression);
/// What an assignment, an update, a `delete` or a mutating call changes; null for any other node.
Node changedBy(Node node);
/// `a` of `a.b[c].d`.
Node baseOf(Node expression);
/// The characters that a string literal, or a piece of one, stands for.
std::string decodeString(Node literal);

}  // namespace fsmcheck::js
