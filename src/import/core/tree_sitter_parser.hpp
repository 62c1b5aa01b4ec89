// Runs tree-sitter's parser, and makes up for two of its faults.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <tree_sitter/api.h>

namespace fsmcheck::tree_sitter {

struct Parse {
  /// Null where the recovery from a syntax error went round in circles.
  std::unique_ptr<TSTree, void (*)(TSTree*)> tree{nullptr, ts_tree_delete};
  uint32_t stuckAt = 0;
};

/// `parser` has its language.
Parse parseText(TSParser* parser, std::string_view text);

/// The same for the TypeScript grammars, which take the `<` of `x < (-3)` for the start of a type. In the tree such a
/// `<` is a token of the kind `>`.
Parse parseScript(TSParser* parser, std::string_view text);

}  // namespace fsmcheck::tree_sitter
