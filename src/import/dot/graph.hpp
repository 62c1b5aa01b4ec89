// A Graphviz graph as it is drawn, before any of it is taken for a state or a transition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace fsmcheck::dot {

constexpr uint32_t kNoCluster = UINT32_MAX;

/// What a label shows, with its escapes and markup resolved and its lines joined by newlines.
struct Text {
  std::string shown;
  bool html = false;
};

struct Node {
  std::string id;
  std::optional<Text> label;  // Empty if the node has none and so shows its id.
  std::string shape;
  bool invisible = false;
  bool doubleBorder = false;
  uint32_t cluster = kNoCluster;  // The innermost one.
  Place place;                    // Its first mention.
};

/// An arrow, from its tail to its head as drawn, which `dir` may reverse.
struct Edge {
  uint32_t from = 0;
  uint32_t to = 0;
  Text label;
  bool invisible = false;
  uint32_t fromCluster = kNoCluster;  // The cluster at whose border `ltail` makes it start.
  Place place;                        // Its `->`.
};

struct Cluster {
  std::string id;
  std::string label;
  uint32_t parent = kNoCluster;
};

/// Nodes are in the order of their first mention, and edges in the order of the file.
struct Graph {
  std::string name;  // Empty if it has none.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Cluster> clusters;
  Place place;
};

/// Reads the file's directed graph, or of several the one that `wanted` names. Throws InputError.
Graph readGraph(const Source& source, const std::string& wanted, Diagnostics& diagnostics);

}  // namespace fsmcheck::dot
