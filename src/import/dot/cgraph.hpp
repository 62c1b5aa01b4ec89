// Runs Graphviz's parser, and learns the place of each edge that it makes.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <cgraph.h>

#include "base/diagnostics.hpp"
#include "import/dot/survey.hpp"

namespace fsmcheck::dot {

struct ParsedEdge {
  Agedge_t* edge = nullptr;
  uint32_t arrow = 0;  // The offset of its `->`.
};

struct CloseGraph {
  void operator()(Agraph_t* graph) const { agclose(graph); }
};

struct ParsedGraph {
  std::unique_ptr<Agraph_t, CloseGraph> graph;
  std::vector<ParsedEdge> edges;  // In the order of the file.
  /// Once a graph is read, the library forgets each name that starts with `%`.
  absl::flat_hash_map<const Agnode_t*, std::string> forgottenNames;
};

/// The library keeps global state, so its graphs exist only under a lock.
struct ParsedFile {
  std::unique_lock<std::mutex> lock;
  std::vector<ParsedGraph> graphs;
};

/// A node that was given no label has the label `\N`. Throws InputError.
ParsedFile parseGraphs(const Source& source, const Survey& survey, Diagnostics& diagnostics);

/// Older versions of the library take their constant strings as `char*`.
inline char* cString(const char* text) { return const_cast<char*>(text); }

}  // namespace fsmcheck::dot
