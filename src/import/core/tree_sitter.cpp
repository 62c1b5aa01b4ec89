#include "import/core/tree_sitter.hpp"

#include <array>
#include <map>
#include <mutex>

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

const std::vector<std::string_view>& fieldsOf(Grammar grammar) {
  const auto list = [](Grammar each) {
    std::vector<std::string_view> names = {""};
    for (uint32_t id = 1; id <= ts_language_field_count(languageOf(each)); ++id)
      names.emplace_back(ts_language_field_name_for_id(languageOf(each), id));
    return names;
  };
  static const std::array kFields = {list(Grammar::TypeScript), list(Grammar::Tsx), list(Grammar::Java)};
  return kFields[static_cast<size_t>(grammar)];
}

Entry entryAt(const TSTreeCursor& cursor, std::string_view text) {
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const uint32_t start = ts_node_start_byte(node);
  std::string_view kind = ts_node_type(node);
  if (kind == ">" && text.substr(start).starts_with('<') && !ts_node_is_missing(node)) kind = "<";  // See parseScript.
  return {.kind = kind.data(),
          .start = start,
          .end = ts_node_end_byte(node),
          .field = ts_tree_cursor_current_field_id(&cursor),
          .kindLength = static_cast<uint8_t>(kind.size()),
          .isToken = !ts_node_is_named(node),
          .isContent = ts_node_is_named(node) && !kind.ends_with("comment"),
          .hasError = ts_node_has_error(node),
          .isMissing = ts_node_is_missing(node)};
}

/// Ends early, and sets `isTooDeep`, with the first node that lies deeper than a Tree allows.
std::vector<Entry> flatten(const TSTree* tree, std::string_view text, bool& isTooDeep) {
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
  const std::unique_ptr<TSTreeCursor, void (*)(TSTreeCursor*)> owner(&cursor, ts_tree_cursor_delete);
  std::vector<Entry> entries;
  entries.reserve(ts_node_descendant_count(ts_tree_root_node(tree)));
  std::vector<uint32_t> ancestors;
  do {
    const uint32_t index = entries.size();
    entries.push_back(entryAt(cursor, text));
    entries.back().toParent = ancestors.empty() ? 0 : index - ancestors.back();
    isTooDeep = ancestors.size() > Tree::kMaxDepth;
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      ancestors.push_back(index);
      continue;
    }
    for (; !ancestors.empty() && !ts_tree_cursor_goto_next_sibling(&cursor); ancestors.pop_back()) {
      ts_tree_cursor_goto_parent(&cursor);
      entries[ancestors.back()].size = entries.size() - ancestors.back();
    }
  } while (!ancestors.empty() && !isTooDeep);
  return entries;
}

/// The machines of a codebase import the same files, and so do the two sides of a comparison.
class ParsedFiles {
 public:
  using Entries = std::shared_ptr<const std::vector<Entry>>;

  /// Null unless this very file has been parsed with this text. Two files never share nodes, which are told apart by
  /// their addresses.
  Entries find(Grammar grammar, const Source& source) {
    const std::scoped_lock lock(mutex_);
    const auto found = files_.find({grammar, source.path()});
    return found != files_.end() && found->second.first == source.text() ? found->second.second : nullptr;
  }

  void keep(Grammar grammar, const Source& source, Entries entries) {
    constexpr size_t kMostBytes = size_t{128} << 20;
    const size_t bytes = source.text().size() + entries->size() * sizeof(Entry);
    const std::scoped_lock lock(mutex_);
    if (bytes > kMostBytes) return;
    if ((bytes_ += bytes) > kMostBytes) {
      files_.clear();
      bytes_ = bytes;
    }
    files_[{grammar, source.path()}] = {source.text(), std::move(entries)};
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<Grammar, std::string>, std::pair<std::string, Entries>> files_;
  size_t bytes_ = 0;  // Of all that were kept since it was last emptied.
};

}  // namespace

template <class Test>
Node Node::findChild(Test test) const {
  if (!tree_) return {};
  for (const Entry* each = entry_ + 1; each != entry_ + entry_->size; each += each->size) {
    if (test(*each)) return {each, tree_};
  }
  return {};
}

std::string_view Node::text() const {
  return tree_ ? tree_->text_.substr(entry_->start, entry_->end - entry_->start) : std::string_view();
}

Place Node::place() const {
  if (!tree_) return {};
  return tree_->wholeFile_ ? tree_->origin_.source->place(entry_->start, text().size()) : tree_->origin_;
}

Node Node::parent() const { return tree_ && entry_->toParent != 0 ? Node(entry_ - entry_->toParent, tree_) : Node(); }

Node Node::field(std::string_view name) const {
  return findChild([&](const Entry& each) { return each.field != 0 && (*tree_->fields_)[each.field] == name; });
}

std::vector<Node> Node::children() const {
  std::vector<Node> all;
  findChild([&](const Entry& each) {
    if (each.isContent) all.push_back(Node(&each, tree_));
    return false;
  });
  return all;
}

Node Node::child(size_t index) const {
  return findChild([&](const Entry& each) { return each.isContent && index-- == 0; });
}

bool Node::hasToken(std::string_view token) const {
  return static_cast<bool>(findChild([&](const Entry& each) { return each.isToken && Node(&each, tree_).is(token); }));
}

void Node::walk(const std::function<bool(Node)>& visit) const {
  if (!tree_) return;
  for (const Entry* each = entry_; each != entry_ + entry_->size;)
    each += each->isContent && visit(Node(each, tree_)) ? 1 : each->size;
}

Node Node::syntaxError() const {
  if (!tree_ || !entry_->hasError) return {};
  // The innermost, because recovery may wrap much good text around the fault.
  const Node inner = findChild([](const Entry& each) { return each.hasError; });
  return inner ? inner.syntaxError() : *this;
}

void Node::requireValidSyntax() const {
  const Node error = syntaxError();
  if (!error) return;
  fail(error.place(),
       error.entry_->isMissing ? fmt::format("syntax error: expected '{}'", error.kind()) : "syntax error");
}

Tree::Tree(Grammar grammar, const Source& source)
    : text_(source.text()), origin_(source.place(0)), wholeFile_(true), fields_(&fieldsOf(grammar)) {
  static ParsedFiles parsed;
  entries_ = parsed.find(grammar, source);
  if (entries_) return;
  parse(grammar);
  parsed.keep(grammar, source, entries_);
}

Tree::Tree(Grammar grammar, std::string text, Place origin)
    : embedded_(std::move(text)), text_(embedded_), origin_(origin), wholeFile_(false), fields_(&fieldsOf(grammar)) {
  parse(grammar);
}

void Tree::parse(Grammar grammar) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), languageOf(grammar));
  const Parse parsed = (grammar == Grammar::Java ? parseText : parseScript)(parser.get(), text_);
  if (!parsed.tree) fail(wholeFile_ ? origin_.source->place(parsed.stuckAt) : origin_, "syntax error near here");
  bool isTooDeep = false;
  entries_ = std::make_shared<const std::vector<Entry>>(flatten(parsed.tree.get(), text_, isTooDeep));
  if (isTooDeep)
    fail(Node(&entries_->back(), this).place(), fmt::format("the code nests deeper than the limit of {}", kMaxDepth));
}

Node Tree::root() const { return {entries_->data(), this}; }

}  // namespace fsmcheck::tree_sitter
