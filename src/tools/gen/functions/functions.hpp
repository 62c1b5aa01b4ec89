// Code in gv2fsm's style: a hand-written function for each state returns the next one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "fsmcheck/gen.hpp"
#include "syntax/origin.hpp"

namespace fsmcheck::gen {

struct Diagram {
  using Node = syntax::Drawing::Node;
  using Edge = syntax::Drawing::Edge;

  std::string path;
  const std::vector<Node>& nodes;
  const std::vector<Edge>& edges;
  uint32_t initial = 0;
  std::string stopState;  // Where SIGINT leads, if anywhere.
};

std::vector<GeneratedFile> stateFunctionFiles(const Diagram& diagram, const GenOptions& options,
                                              Diagnostics& diagnostics);

}  // namespace fsmcheck::gen
