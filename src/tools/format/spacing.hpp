// Where a space goes between two tokens of a line.
#pragma once

#include <vector>

#include "syntax/token_tree.hpp"

namespace fsmcheck::format {

/// For each token, whether a space stands between it and the one before.
std::vector<bool> spacesBefore(const syntax::TokenTree& tree);

}  // namespace fsmcheck::format
