// Finds where things stand in a DOT file, which Graphviz's parser does not record. It also lifts out the plain rows of
// a transition table, on each of which that parser would spend several microseconds.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/source.hpp"

namespace fsmcheck::dot {

constexpr uint32_t kNoRow = UINT32_MAX;

struct Mention {
  uint32_t offset = 0;        // Of the first one.
  uint32_t rowNode = kNoRow;  // Numbers the nodes that plain rows name.
};

/// A statement `a -> b [label="text"]` that no default applies to, between nodes that Graphviz has already seen.
struct Row {
  uint32_t from = 0;  // As Mention::rowNode.
  uint32_t to = 0;
  uint32_t arrow = 0;
  std::string_view label;
};

/// Of one graph.
struct Landmarks {
  Place header;
  bool isStrict = false;  // Graphviz is not told, since it would merge edges without a word.
  absl::flat_hash_map<std::string_view, Mention> mentions;  // By each node's id, without its quotes.
  uint32_t rowNodes = 0;
  std::vector<Row> rows;
};

struct Survey {
  std::vector<Landmarks> graphs;
  std::vector<Place> lifted;     // The runs of rows and each `strict`, which Graphviz is not to read.
  std::vector<uint32_t> arrows;  // The offset of each other `->`.
};

/// Refuses what Graphviz would take for the end of the file or could not recover from: an open string or comment, a
/// stray `@` or NUL, and very deep nesting.
Survey survey(const Source& source);

}  // namespace fsmcheck::dot
