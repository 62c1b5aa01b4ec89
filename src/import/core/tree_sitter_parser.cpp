#include "import/core/tree_sitter_parser.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace fsmcheck::tree_sitter {
namespace {

/// Hands the text over a character at a time, and so sees each time that the lexer goes back.
class Reader {
 public:
  explicit Reader(std::string_view text) : text_(text), returns_(text.size() + 1) {}

  Parse parse(TSParser* parser) {
    const auto onRead = [](void* self, uint32_t offset, TSPoint /*point*/, uint32_t* size) {
      const std::string_view piece = static_cast<Reader*>(self)->read(offset);
      *size = piece.size();
      return piece.data();
    };
    const auto cancels = [](TSParseState* state) { return static_cast<Reader*>(state->payload)->isStuck_; };
    parse_.tree.reset(
        ts_parser_parse_with_options(parser, nullptr, {this, onRead, TSInputEncodingUTF8}, {this, cancels}));
    ts_parser_reset(parser);
    return std::move(parse_);
  }

 private:
  /// The parser follows ten readings at most, and each lexes a token a few times.
  static constexpr uint16_t kMostReturns = 1000;

  std::string_view read(size_t offset) {
    offset = std::min(offset, text_.size());
    if (offset <= last_ && !isStuck_ && ++returns_[offset] > kMostReturns) {
      isStuck_ = true;
      parse_.stuckAt = offset;
    }
    last_ = offset;
    const bool isAscii = offset < text_.size() && (text_[offset] & 0x80) == 0;
    return text_.substr(offset, isAscii ? 1 : 4);
  }

  std::string_view text_;
  std::vector<uint16_t> returns_;  // To each offset.
  size_t last_ = 0;
  bool isStuck_ = false;
  Parse parse_;
};

TSNode nodeOver(const Parse& parse, size_t offset, size_t length) {
  return ts_node_descendant_for_byte_range(ts_tree_root_node(parse.tree.get()), offset, offset + length);
}

bool is(TSNode node, std::string_view kind) { return ts_node_type(node) == kind; }

/// Each `<` before a bracket or a sign, unless it was read as the start of sound types.
std::vector<size_t> doubtfulSigns(const Parse& parse, std::string_view text) {
  std::vector<size_t> signs;
  for (size_t at = text.find('<', 1); at != std::string_view::npos; at = text.find('<', at + 1)) {
    const size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    if (next == std::string_view::npos || std::string_view("([-+").find(text[next]) == std::string_view::npos) continue;
    if (text[at - 1] == '<' || text[at - 1] == '=') continue;
    const TSNode around = nodeOver(parse, at, 2);
    if (!is(around, "type_arguments") || ts_node_has_error(around)) signs.push_back(at);
  }
  return signs;
}

}  // namespace

Parse parseText(TSParser* parser, std::string_view text) { return Reader(text).parse(parser); }

Parse parseScript(TSParser* parser, std::string_view text) {
  Parse first = parseText(parser, text);
  if (!first.tree || !ts_node_has_error(ts_tree_root_node(first.tree.get()))) return first;
  const std::vector<size_t> signs = doubtfulSigns(first, text);
  if (signs.empty()) return first;

  // `>` binds as `<` does, and starts nothing. It may close something, though.
  std::string turned(text);
  for (const size_t at : signs) turned[at] = '>';
  Parse second = parseText(parser, turned);
  const auto closes = [&](size_t at) {
    const TSNode token = nodeOver(second, at, 1);
    return !ts_node_is_named(token) && !(is(token, ">") && is(ts_node_parent(token), "binary_expression"));
  };
  return second.tree && std::none_of(signs.begin(), signs.end(), closes) ? std::move(second) : std::move(first);
}

}  // namespace fsmcheck::tree_sitter
