// A state graph that says which of some atoms hold in each state and on each step.
#pragma once

#include <cstdint>
#include <vector>

#include "space/state_graph.hpp"

namespace fsmcheck::search {

class Graph : public StateGraph {
 public:
  /// The label of an edge speaks of the step and of the state that it leaves. It adds the starts.
  Graph(const System& system, const Goal& goal, const std::vector<Term>& nodeAtoms, const std::vector<Term>& edgeAtoms,
        bool slice, Effort& effort);

  bool nodeHas(uint32_t node, uint32_t atom) const { return holds(node, nodeAtoms_[atom]); }
  bool labelHas(uint32_t label, uint32_t atom) const { return (labels_[label][atom / 64] >> atom % 64 & 1) != 0; }

 private:
  using Atoms = std::vector<std::pair<uint32_t, Entry>>;

  uint32_t labelOf(Expander& step, uint32_t source);

  std::vector<Entry> nodeAtoms_;
  Atoms sourceAtoms_;  // The edge atoms that are the same for every edge of a node.
  Atoms stepAtoms_;
  StateIndex labels_;
  uint32_t source_ = kNone;  // The node that `sourceLabel_` is of.
  std::vector<Word> sourceLabel_;
  std::vector<Word> label_;
};

}  // namespace fsmcheck::search
