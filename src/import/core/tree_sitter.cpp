#include "import/core/tree_sitter.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "import/core/tree_sitter_parser.hpp"

extern "C" {
const TSLanguage* tree_sitter_typescript();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_java();
}

namespace fsmcheck::tree_sitter {
namespace {

const TSLanguage* languageOf(Grammar grammar) {
  switch (grammar) {
    case Grammar::TypeScript: return tree_sitter_typescript();
    case Grammar::Tsx: return tree_sitter_tsx();
    case Grammar::Java: break;
  }
  return tree_sitter_java();
}

/// Steps through a subtree in time linear in its size, which indexing the children of a node is not.
class Cursor {
 public:
  explicit Cursor(TSNode root) : cursor_(ts_tree_cursor_new(root)) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { ts_tree_cursor_delete(&cursor_); }

  TSNode node() const { return ts_tree_cursor_current_node(&cursor_); }
  size_t depth() const { return depth_; }

  /// Moves to the first child if asked to and there is one, else past this node. False at the end.
  bool advance(bool descend) {
    if (descend && ts_tree_cursor_goto_first_child(&cursor_)) {
      ++depth_;
      return true;
    }
    for (; depth_ > 0; --depth_) {
      if (ts_tree_cursor_goto_next_sibling(&cursor_)) return true;
      ts_tree_cursor_goto_parent(&cursor_);
    }
    return false;
  }

 private:
  TSTreeCursor cursor_;
  size_t depth_ = 0;
};

bool isContent(TSNode node) {
  return ts_node_is_named(node) && !std::string_view(ts_node_type(node)).ends_with("comment");
}

}  // namespace

Node::Node(TSNode node, const Tree* tree) {
  if (ts_node_is_null(node)) return;
  node_ = node;
  tree_ = tree;
}

std::string_view Node::kind() const {
  const std::string_view kind = tree_ ? ts_node_type(node_) : "";
  return kind == ">" && text() == "<" ? "<" : kind;  // See parseScript.
}

std::string_view Node::text() const {
  if (!tree_) return {};
  const uint32_t start = ts_node_start_byte(node_);
  return tree_->text_.substr(start, ts_node_end_byte(node_) - start);
}

Place Node::place() const {
  if (!tree_) return {};
  return tree_->wholeFile_ ? tree_->origin_.source->place(ts_node_start_byte(node_), text().size()) : tree_->origin_;
}

Node Node::parent() const { return tree_ ? Node(ts_node_parent(node_), tree_) : Node(); }

Node Node::field(std::string_view name) const {
  return tree_ ? Node(ts_node_child_by_field_name(node_, name.data(), name.size()), tree_) : Node();
}

std::vector<Node> Node::allChildren() const {
  std::vector<Node> all;
  if (!tree_) return all;
  for (Cursor cursor(node_); cursor.advance(cursor.depth() == 0);) all.push_back(Node(cursor.node(), tree_));
  return all;
}

std::vector<Node> Node::children() const {
  std::vector<Node> all = allChildren();
  std::erase_if(all, [](const Node& each) { return !isContent(each.node_); });
  return all;
}

Node Node::child(size_t index) const {
  const std::vector<Node> all = children();
  return index < all.size() ? all[index] : Node();
}

bool Node::hasToken(std::string_view token) const {
  const std::vector<Node> all = allChildren();
  return std::any_of(all.begin(), all.end(),
                     [&](const Node& each) { return !ts_node_is_named(each.node_) && each.is(token); });
}

void Node::walk(const std::function<bool(Node)>& visit) const {
  if (!tree_) return;
  Cursor cursor(node_);
  while (cursor.advance(isContent(cursor.node()) && visit(Node(cursor.node(), tree_)))) {
  }
}

Node Node::syntaxError() const {
  if (!tree_ || !ts_node_has_error(node_)) return {};
  // The innermost, because recovery may wrap much good text around the fault.
  for (const Node& each : allChildren()) {
    if (const Node error = each.syntaxError()) return error;
  }
  return *this;
}

void Node::requireValidSyntax() const {
  const Node error = syntaxError();
  if (!error) return;
  fail(error.place(),
       ts_node_is_missing(error.node_) ? fmt::format("syntax error: expected '{}'", error.kind()) : "syntax error");
}

Tree::Tree(Grammar grammar, const Source& source) : text_(source.text()), origin_(source.place(0)), wholeFile_(true) {
  parse(grammar);
}

Tree::Tree(Grammar grammar, std::string text, Place origin)
    : embedded_(std::move(text)), text_(embedded_), origin_(origin), wholeFile_(false) {
  parse(grammar);
}

void Tree::parse(Grammar grammar) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), languageOf(grammar));
  Parse parsed = (grammar == Grammar::Java ? parseText : parseScript)(parser.get(), text_);
  if (!parsed.tree) fail(wholeFile_ ? origin_.source->place(parsed.stuckAt) : origin_, "syntax error near here");
  tree_ = std::move(parsed.tree);
  for (Cursor cursor(ts_tree_root_node(tree_.get())); cursor.advance(true);) {
    if (cursor.depth() > kMaxDepth) {
      fail(Node(cursor.node(), this).place(), fmt::format("the code nests deeper than the limit of {}", kMaxDepth));
    }
  }
}

Node Tree::root() const { return {ts_tree_root_node(tree_.get()), this}; }

}  // namespace fsmcheck::tree_sitter
