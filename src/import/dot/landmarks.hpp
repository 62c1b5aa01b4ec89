// Finds where things stand in a DOT file, which Graphviz's parser does not record.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/source.hpp"

namespace fsmcheck::dot {

/// Of one graph.
struct Landmarks {
  Place header;
  absl::flat_hash_map<std::string_view, uint32_t> firstMentions;  // The offset of each node's id, without its quotes.
};

struct Survey {
  std::vector<Landmarks> graphs;
  std::vector<uint32_t> arrows;  // The offset of each `->`.
};

/// Refuses what Graphviz would take for the end of the file or could not recover from: an open string or comment, a
/// stray `@` or NUL, and very deep nesting.
Survey survey(const Source& source);

}  // namespace fsmcheck::dot
