// Java's names: what an identifier or a class name refers to, in the file or in the source files around it.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "import/tree_sitter.hpp"

namespace fsmcheck::jade {

using tree_sitter::Node;

bool isClass(Node node);
/// The nearest class around `node`: a declaration, or the `new` of an anonymous class. Null if there is none.
Node classAround(Node node);
Node bodyOf(Node type);
/// What the class extends, as written. Null if it extends nothing.
Node superclassOf(Node type);
/// A type's or a member's name without its qualifiers and type arguments.
std::string_view simpleName(Node name);

class Program {
 public:
  static constexpr size_t kMaxAncestors = 32;

  Program(const Source& source, Sources& sources);

  Node root() const { return units_.front().tree.root(); }

  /// The declaration of the class that `name`, a type or an expression, stands for. Null if its source is not found.
  Node classNamed(Node name);
  /// The variable, parameter or enum constant that an identifier or a field access stands for, or null.
  Node declarationOf(Node use);
  /// The method of `type` or its ancestors that a call of this name with so many arguments may be, or null.
  Node method(Node type, std::string_view name, size_t arguments);
  /// The assignments, increments and decrements of a variable, in its own file.
  std::vector<Node> changesOf(Node declaration);

 private:
  struct Declaration {
    Node node;
    Node scope;
  };

  struct Unit {
    explicit Unit(const Source& source);

    const Source& source;
    tree_sitter::Tree tree;
    std::vector<std::string_view> package;
    std::vector<Node> imports;
    std::multimap<std::string_view, Node> classes;
    std::multimap<std::string_view, Declaration> variables;
    std::multimap<std::string_view, Node> methods;
    std::multimap<std::string_view, Node> changes;
  };

  const Unit& unitOf(Node node) const;
  Node classInFile(const Unit& from, const std::vector<std::string_view>& path);
  std::vector<Node> ancestry(Node type);
  Node field(Node type, std::string_view name);
  Node importedField(const Unit& unit, std::string_view name);

  Sources& sources_;
  std::deque<Unit> units_;
  std::map<std::string, const Unit*> opened_;  // By path; null for a file that is not there.
};

}  // namespace fsmcheck::jade
