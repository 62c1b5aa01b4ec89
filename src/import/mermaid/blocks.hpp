// Finds the state diagrams in a Mermaid or Markdown file.
#pragma once

#include <vector>

#include "syntax/expression.hpp"

namespace fsmcheck::mermaid {

struct Block {
  syntax::Name name;         // Its title, else the heading above it, else empty; placed at its `stateDiagram`.
  std::vector<Place> lines;  // What follows that word, without line endings and Markdown's quote marks.
};

/// The file's fenced state diagrams, or the whole file if it is one. Throws InputError if there is none.
std::vector<Block> findDiagrams(const Source& source);

}  // namespace fsmcheck::mermaid
