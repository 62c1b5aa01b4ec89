// One Java file, parsed and indexed by name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/source.hpp"
#include "import/core/tree_sitter.hpp"

namespace fsmcheck::jade {

using tree_sitter::Node;

bool isClass(Node node);
bool isLoop(Node node);
bool surrounds(Node outer, Node inner);
Node bodyOf(Node type);
/// What the class extends, as written. Null if it extends nothing.
Node superclassOf(Node type);
/// What the class implements, as written.
std::vector<Node> interfacesOf(Node type);
/// The parts of a dotted name, without its type arguments.
std::vector<std::string_view> partsOf(Node name);
/// A type's or a member's name without its qualifiers and type arguments.
std::string_view simpleName(Node name);
/// Of a class, a method, or the statement that declares a variable.
bool hasModifier(Node declaration, std::string_view modifier);
/// The dotted name in a package or import declaration.
Node pathOf(Node declaration);
/// The method that a call or a method reference names.
Node nameOf(Node call);
/// What a call or a method reference is made on. Null if that is implicit.
Node receiverOf(Node call);
bool isCallOf(Node call, std::string_view type, std::string_view method);
/// Whether the call is of a method that leaves a list as it is.
bool readsList(Node call);

inline bool isAmong(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

template <class T>
void addOnce(std::vector<T>& all, T one) {
  if (std::find(all.begin(), all.end(), one) == all.end()) all.push_back(one);
}

struct Variable {
  Node node;       // Its declarator, parameter, enum constant or loop.
  Node statement;  // What holds its type and its modifiers.
  Node scope;      // For a field, its class.
  bool isField = false;

  Node name() const { return node.is("identifier") ? node : node.field("name"); }
};

/// An assignment, an increment or a decrement.
struct Change {
  Node node;
  Node block;  // If it is a whole statement of one.

  Node target() const { return node.child(0); }
};

template <class T>
class ByName {
 public:
  void add(std::string_view name, T value) { table_[name].push_back(std::move(value)); }
  std::span<const T> operator[](std::string_view name) const {
    const auto found = table_.find(name);
    return found == table_.end() ? std::span<const T>() : found->second;
  }

 private:
  absl::flat_hash_map<std::string_view, std::vector<T>> table_;
};

class Unit {
 public:
  /// A stretch of the text in which names may be declared. These stand in for `Node::parent`, which is slow.
  struct Scope {
    enum class Kind : uint8_t {
      Class,  // The body of `node`: a declaration, or the `new` of an anonymous class.
      Code,   // A method, a constructor, an initialiser or a lambda.
      Block,
    };
    Kind kind;
    Node node;
    uint32_t begin;
    uint32_t end;
    uint32_t outer;
  };

  /// With `mustParse`, throws an InputError at a syntax error.
  Unit(const Source& source, bool mustParse);

  /// The innermost scope that holds `node` and is not its own, or null.
  const Scope* scopeAround(Node node) const;
  const Scope* outerOf(const Scope& scope) const { return scope.outer == kNone ? nullptr : &scopes_[scope.outer]; }
  Node around(Node node, Scope::Kind kind) const;
  const Variable* variable(Node scope, std::string_view name) const;
  /// Whether there is a `return`, `break`, `continue`, `yield` or `throw` within `node`.
  bool hasJump(Node node) const;

  const Source& source;
  tree_sitter::Tree tree;
  std::vector<std::string_view> package;
  std::vector<Node> imports;
  ByName<Node> classes;
  ByName<Node> methods;  // A constructor goes by the name of its class.
  ByName<Node> calls;  // With method references; `new` goes by its class, and `this(…)` and `super(…)` by that word.
  ByName<Change> changes;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  void index(std::span<const Node> path);
  void open(std::span<const Node> path);
  void declare(Node node, Node statement);

  std::vector<Scope> scopes_;  // In the order of the text.
  absl::flat_hash_map<std::pair<const void*, std::string_view>, Variable> variables_;
  std::vector<uint32_t> jumps_;
};

}  // namespace fsmcheck::jade
