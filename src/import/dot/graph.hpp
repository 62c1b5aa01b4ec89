// A Graphviz graph as it is drawn, before any of it is taken for a state or a transition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "import/core/doubts.hpp"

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
  std::string fill;  // Its `fillcolor`.
  bool filled = false;
  bool invisible = false;
  bool doubleBorder = false;
  bool hasNoWidth = false;
  bool isScaffold = false;        // Only arrows were attached to it, and they have been led past it.
  uint32_t cluster = kNoCluster;  // The innermost one.
  Place place;                    // Its first mention.

  std::string_view shown() const { return label ? label->shown : id; }
};

/// An arrow, from its tail to its head as drawn, which `dir` may reverse.
struct Edge {
  uint32_t from = 0;
  uint32_t to = 0;
  Text label;
  bool invisible = false;
  bool dashed = false;
  uint32_t fromCluster = kNoCluster;  // The cluster at whose border `ltail` makes it start.
  uint32_t toCluster = kNoCluster;    // Likewise for its end, by `lhead`.
  Place place;                        // Its `->`.
  bool hasNoHead = false;
};

struct Cluster {
  std::string id;
  std::string label;
  std::string fill;
  uint32_t parent = kNoCluster;
  bool dashed = false;
};

/// Nodes are in the order of their first mention, and edges in the order of the file.
struct Graph {
  std::string name;  // Empty if it has none.
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Cluster> clusters;
  Place place;
  bool isStrict = false;      // It may still have several edges from one node to another.
  bool isCompound = false;    // Otherwise Graphviz ignores `ltail` and `lhead`.
  bool isFromPython = false;  // It has the attributes that the package `transitions` gives a graph.

  bool isWithin(uint32_t node, uint32_t cluster) const;
};

/// Reads the file's directed graph, or of several the one that `wanted` names. Throws InputError.
Graph readGraph(const Source& source, const std::string& wanted, Doubts& doubts, Diagnostics& diagnostics);

}  // namespace fsmcheck::dot
