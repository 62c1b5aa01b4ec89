// Finds a file's declarations among its tokens, so that one with an error in it still counts.
#pragma once

#include <vector>

#include "model/names/index.hpp"

namespace fsmcheck::model {

/// Adds them in source order.
void addDeclarations(const syntax::TokenTree& tree, std::vector<Declaration>& declarations);
/// Adds the machines, states, events, outputs and variables of `linked` that stand in none of `files`.
void addForeignDeclarations(std::span<const syntax::TokenTree> files, const syntax::File& linked,
                            std::vector<Declaration>& declarations);

}  // namespace fsmcheck::model
