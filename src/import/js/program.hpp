// JavaScript and TypeScript modules, with each identifier tied to its declaration.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "import/core/tree_sitter.hpp"

namespace fsmcheck::js {

using tree_sitter::Node;

struct Module;
class Project;

struct Binding {
  Node declaration;  // A variable_declarator, function, enum or import_statement. Null for a parameter and the like.
  Node function;     // The function that it is local to, or null.
  std::string imported;  // The name that an import takes: `default`, or `*` for the whole module.
  const Module* module = nullptr;
  bool reassigned = false;   // By plain statements of its own function, which evaluation can follow.
  bool unstable = false;     // It gets another value in a way that evaluation cannot follow.
  bool isOfProject = false;  // It is imported from a file of the project, not from a package.
};

/// What a module gives under one name.
struct Exported {
  Node node;             // Its own expression, declaration's name or type declaration; or else
  Node statement;        // the statement that names the module which it is passed on from,
  std::string original;  // and its name there, `*` for that whole module.
};

struct Module {
  std::string path;
  Node root;
  std::map<std::string, Binding*, std::less<>> topLevel;
  std::map<std::string, Node, std::less<>> types;  // Null where a name is declared more than once.
  std::map<std::string, Exported, std::less<>> exports;
  std::vector<Node> wholesale;  // Its `export * from` statements.
};

using Bindings = absl::flat_hash_map<const void*, Binding*>;

/// Ties the identifiers of a module to bindings, which it keeps in `storage`.
void resolveScopes(Module& module, std::deque<Binding>& storage, Bindings& bindings);

class Program {
 public:
  explicit Program(Sources& sources);
  ~Program();

  /// Throws an InputError if it does not parse.
  const Module& addFile(const Source& source);
  /// Null if the text is no expression.
  Node addExpression(std::string_view text, Place origin);

  /// Null for a global.
  const Binding* binding(Node identifier) const;

  const Module& moduleOf(Node node) const;
  Project& project() { return *project_; }
  Sources& sources() { return sources_; }

  // imports.cpp

  /// What a module gives for a name: an expression or a declaration's name, or a type's declaration.
  struct Export {
    const Module* module = nullptr;
    Node node;
    bool isWhole = false;  // It is the module itself, as of `export * as name`, and has no node.
  };
  /// Follows an import to a file of the project. The node is null for a package, or for a file or name that is not
  /// there.
  Export follow(const Binding& import, std::string_view name);
  Export exportOf(const Module& module, std::string_view name);
  /// Adds the names of a module's exports. False if it may have others, which it passes on from a package.
  bool listExports(const Module& module, std::set<std::string>& names);
  /// The module that an import or export statement names. Null for a package, or a file that is not there.
  const Module* open(const Module& importer, Node statement);

  /// An import that gets an export, within modules that have it under these keys, the outermost last.
  struct Taker {
    const Binding* import = nullptr;
    std::vector<std::string_view> keys;
  };
  // These look through every file that imports lead to, and parse only those whose text may concern them.
  std::vector<Taker> takersOf(const Module& module, std::string_view name);
  std::vector<const Module*> openMentioning(std::string_view word);

 private:
  struct File {
    std::string path;  // Absolute.
    const Source* source = nullptr;
    const Module* module = nullptr;
    bool isRead = false;
    bool isParsed = false;
    bool isReached = false;
    /// Each with some text that holds the statement.
    std::vector<std::pair<File*, std::string_view>> importers;
  };

  using Visited = std::set<std::pair<const Module*, std::string_view>>;

  Module& add(std::string path, Node root);

  // imports.cpp
  void linkImports(Module& module);
  File& fileAt(const std::string& path);
  File* locate(const std::string& importer, const std::string& specifier);
  const Source* read(File& file);
  const Module* parse(File& file);
  void reachAll();
  Export findExport(const Module& module, std::string_view name, Visited& visited);
  void findTakers(const Module& module, std::string_view name, const std::vector<std::string_view>& keys,
                  Visited& visited, std::vector<Taker>& takers);

  Sources& sources_;
  std::unique_ptr<Project> project_;
  std::deque<tree_sitter::Tree> trees_;
  std::deque<Module> modules_;
  std::map<std::string, File> files_;
  absl::flat_hash_map<const void*, const Module*> opened_;  // By statement.
  std::vector<File*> reached_;                              // The first `scanned_` have had their imports followed.
  size_t scanned_ = 0;
  bool showsAbsolutePaths_ = false;
  std::deque<Binding> storage_;
  Bindings bindings_;
};

/// JavaScript may hold JSX, while TypeScript's `<T>x` would be taken for it.
tree_sitter::Grammar grammarOf(std::string_view path);
/// The first statement of a module that does not parse and is not just about types, or null.
Node unreadableStatement(Node root);
bool isFunction(Node node);
/// The patterns of a function's parameters, each perhaps wrapped with its type and default.
std::vector<Node> parametersOf(Node function);
/// The identifiers and properties that a pattern binds or assigns.
std::vector<Node> targetsOf(Node pattern);
/// Without parentheses, casts and `!`.
Node unwrap(Node expression);
/// Those of `Object` and `Reflect` that change their first argument.
inline constexpr std::string_view kChangingFunctions[] = {"assign", "defineProperty", "defineProperties",
                                                          "set",    "deleteProperty", "setPrototypeOf"};
bool isChangingFunction(Node callee);
/// Of arrays.
bool isChangingMethod(std::string_view name);
/// Whether it is a method by which a function is called on another receiver.
bool isForwarding(std::string_view method);
/// What an assignment, an update, a `delete` or a mutating call changes; null for any other node.
Node changedBy(Node node);
/// `a` of `a.b[c].d`.
Node baseOf(Node expression);
/// The characters that a string literal, or a piece of one, stands for.
std::string decodeString(Node literal);

}  // namespace fsmcheck::js
