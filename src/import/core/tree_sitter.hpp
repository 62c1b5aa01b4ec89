// Parses program text with tree-sitter, for the importers that find machines in TypeScript, JavaScript and Java.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace fsmcheck::tree_sitter {

enum class Grammar : uint8_t { TypeScript, Tsx, Java };

class Tree;

/// A node as a Tree keeps it. Its descendants follow it in the same array, in the order of the text. tree-sitter's own
/// nodes are many times slower to ask: they search for a field, and from the root for a parent.
struct Entry {
  const char* kind = "";
  uint32_t start = 0;
  uint32_t end = 0;
  uint32_t size = 1;      // With its descendants.
  uint32_t toParent = 0;  // How far back that is; 0 at the root.
  uint16_t field = 0;     // Of its parent, by the grammar's number.
  uint8_t kindLength = 0;
  bool isToken = false;    // A keyword or punctuation.
  bool isContent = false;  // Neither that nor a comment.
  bool hasError = false;
  bool isMissing = false;
};

/// A node of a Tree, which must outlive it. Asking for what is not there gives the null node, which is false, has an
/// empty kind and text, and answers every further question with null, so that calls can be chained.
class Node {
 public:
  Node() = default;

  explicit operator bool() const { return tree_ != nullptr; }
  bool operator==(const Node& other) const { return id() == other.id(); }
  /// Tells nodes apart, as the key of a map.
  const void* id() const { return entry_; }

  /// The grammar's name for it, such as `call_expression`; for a token such as an operator, the token.
  std::string_view kind() const { return entry_ ? std::string_view(entry_->kind, entry_->kindLength) : ""; }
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
  Node(const Entry* entry, const Tree* tree) : entry_(entry), tree_(tree) {}
  /// The first child, be it a token or a comment, that passes the test.
  template <class Test>
  Node findChild(Test test) const;

  const Entry* entry_ = nullptr;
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
  const std::vector<std::string_view>* fields_ = nullptr;  // The grammar's names for them.
  std::shared_ptr<const std::vector<Entry>> entries_;
};

}  // namespace fsmcheck::tree_sitter
