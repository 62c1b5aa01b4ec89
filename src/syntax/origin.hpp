// What a reader knows of a foreign machine beyond its behaviour, for the tools that speak of its file or its runtime.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace fsmcheck::syntax {

/// A graph's states and transitions, with their labels as written.
struct Drawing {
  struct Node {
    std::string id;
    std::string label;
  };
  struct Edge {
    uint32_t from = 0;
    uint32_t to = 0;
    std::string label;
    Place place;
  };
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  Place fromCluster;  // The first edge that leaves a whole cluster, if any does.
  bool hasMarker = false;
  bool hasOneSource = false;  // Just one node has no edge into it.
};

struct XstateCode;

struct Origin {
  bool readsDialect = false;        // The reader heeds LoadOptions::dialect.
  bool readsStopState = false;      // Likewise.
  bool startsAtFirstState = false;  // The code that runs it does so, whichever state is initial.
  bool throwsOnUnhandled = false;   // The code that runs it does so, when a state ends with an event that it lacks.
  std::shared_ptr<const Drawing> drawing;
  std::shared_ptr<const XstateCode> xstate;                  // A spec that imports just one XState machine has it too.
  std::vector<std::shared_ptr<const XstateCode>> allXstate;  // Of a spec and its imports.
};

}  // namespace fsmcheck::syntax
