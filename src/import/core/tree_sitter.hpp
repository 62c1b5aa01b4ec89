// Parses program text with tree-sitter, for the importers that find machines in TypeScript, JavaScript and Java.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tree_sitter/api.h>

#include "base/source.hpp"

namespace fsmcheck::tree_sitter {

enum class Grammar : uint8_t { TypeScript, Tsx, Java };

class Tree;

/// A node of a Tree, which must outlive it. Asking for what is not there gives the null node, which is false, has an
/// empty kind and text, and answers every further question with null, so that calls can be chained.
class Node {
 public:
  Node() = default;

  explicit operator bool() const { return tree_ != nullptr; }
  bool operator==(const Node& other) const { return id() == other.id(); }
  /// Tells nodes apart, as the key of a map.
  const void* id() const { return node_.id; }

  /// The grammar's name for it, such as `call_expression`; for a token such as an operator, the token.
  std::string_view kind() const;
  bool is(std::string_view wanted) const { return kind() == wanted; }
  std::string_view text() const;
  Place place() const;

  Node parent() const;
  Node field(std::string_view name) const;
  /// Without punctuation, keywords and comments.
  std::vector<Node> children() const;
  Node child(size_t index) const;
  /// Whether one of its own children is this keyword or punctuation.
  bool hasToken(std::string_view token) const;

  /// Calls `visit` on this node and the named nodes below it, in the order of the text. Where it returns false, that
  /// node's children are skipped.
  void walk(const std::function<bool(Node)>& visit) const;

  /// The first piece of this node that does not parse, or null.
  Node syntaxError() const;
  /// Throws an InputError if there is one.
  void requireValidSyntax() const;

 private:
  friend class Tree;
  Node(TSNode node, const Tree* tree);
  std::vector<Node> allChildren() const;

  TSNode node_{};
  const Tree* tree_ = nullptr;
};

/// tree-sitter recovers from syntax errors, so each importer asks for valid syntax in the nodes that it relies on.
class Tree {
 public:
  /// No tree is deeper, so code may recurse over one.
  static constexpr size_t kMaxDepth = 500;

  /// Parses a whole file. Throws an InputError if it nests too deeply.
  Tree(Grammar grammar, const Source& source);
  /// Parses text that is embedded in a file, such as an XML attribute once decoded. Every node's place is `origin`.
  Tree(Grammar grammar, std::string text, Place origin);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  Node root() const;

 private:
  friend class Node;
  void parse(Grammar grammar);

  std::string embedded_;
  std::string_view text_;
  Place origin_;
  bool wholeFile_;
  std::unique_ptr<TSTree, void (*)(TSTree*)> tree_{nullptr, ts_tree_delete};
};

}  // namespace fsmcheck::tree_sitter
