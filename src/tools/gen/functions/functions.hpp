// Code in gv2fsm's style: a hand-written function for each state returns the next one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "fsmcheck/gen.hpp"

namespace fsmcheck::gen {

/// A DOT graph's states and transitions, with their labels as written.
struct Diagram {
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
  std::string path;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  uint32_t initial = 0;
  std::string stopState;  // Where SIGINT leads, if anywhere.
};

std::vector<GeneratedFile> stateFunctionFiles(const Diagram& diagram, const GenOptions& options,
                                              Diagnostics& diagnostics);

}  // namespace fsmcheck::gen
