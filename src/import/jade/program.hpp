// Java's names: what an identifier or a class name refers to, in the file or in the source files around it.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "import/jade/project.hpp"

namespace fsmcheck::jade {

/// JADE's own class is never read, even where its source is at hand.
constexpr std::string_view kMachineClass = "FSMBehaviour";

class Program : public Project {
 public:
  using Project::Project;

  /// The nearest class around `node`: a declaration, or the `new` of an anonymous class. Null if there is none.
  Node classAround(Node node) const { return node ? unitOf(node).around(node, Unit::Scope::Kind::Class) : Node(); }
  /// The nearest method, constructor, initialiser, field or lambda around `node`.
  Node codeAround(Node node) const { return node ? unitOf(node).around(node, Unit::Scope::Kind::Code) : Node(); }

  /// The declaration of the class that `name`, a type or an expression, stands for. Null if its source is not found.
  Node classNamed(Node name);
  /// The class itself, its superclasses, then their interfaces, as far as their sources are found.
  const std::vector<Node>& ancestry(Node type);
  bool descendsFrom(Node type, Node ancestor);
  /// The name of the first superclass whose source is not read. Null if there is none.
  Node foreignBaseOf(Node type);

  /// What an identifier or a field access stands for, or null.
  const Variable* variableOf(Node use);
  /// The files that can name a member that has these modifiers.
  std::vector<const Unit*> filesSeeing(Node declaration, std::string_view name);
  /// Whatever may change the variable, in any file.
  const std::vector<Change>& changesOf(const Variable& variable);
  /// Whether the array or list in the variable is never changed, nor handed to code that may change it.
  bool isOnlyRead(const Variable& variable);
  /// The expression whose value the variable surely has at `use`, or null.
  Node valueAt(const Variable& variable, Node use);

  struct Type {
    std::string_view name;  // Empty if it is not known.
    Node declaration;
  };
  /// The static type of an expression, or the class that it names.
  Type typeOf(Node expression);

 private:
  Node findClass(Node name);
  Node memberClass(Node outer, std::string_view name);
  Node classAtPath(const Unit& from, const std::vector<std::string_view>& path, size_t shortest);
  const Variable* field(Node type, std::string_view name);
  const Variable* importedField(const Unit& unit, std::string_view name);
  Type written(Node type);
  Type resultOf(Node call);

  absl::flat_hash_map<const void*, Node> classes_;
  std::map<const void*, std::vector<Node>> ancestries_;
  std::map<const Variable*, std::vector<Change>> changes_;
  std::map<const Variable*, bool> onlyRead_;
  size_t depth_ = 0;
  size_t aliases_ = 0;  // The variables that `isOnlyRead` is working on.
};

}  // namespace fsmcheck::jade
