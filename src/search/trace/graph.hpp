// A state graph that says which of some atoms hold in each state and on each step.
#pragma once

#include <cstdint>
#include <vector>

#include "space/state_graph.hpp"

namespace fsmcheck::search {

class Graph : public StateGraph {
 public:
  /// The label of an edge speaks of the step and of the state that it leaves. The view need not list the atoms.
  Graph(const System& system, const std::vector<Term>& nodeAtoms, const std::vector<Term>& edgeAtoms, View view);

  Entry nodeAtom(uint32_t atom) const { return nodeAtoms_[atom]; }
  Entry edgeAtom(uint32_t atom) const { return edgeAtoms_[atom]; }
  /// The label of a bit for each edge atom, in so many words.
  uint32_t labelOf(const Word* bits) { return labels_.add(bits).first; }
  size_t labelWords() const { return sourceLabel_.size(); }
  bool nodeHas(uint32_t node, uint32_t atom) const { return holds(node, nodeAtoms_[atom]); }
  bool labelHas(uint32_t label, uint32_t atom) const { return (labels_[label][atom / 64] >> atom % 64 & 1) != 0; }

 private:
  using Atoms = std::vector<std::pair<uint32_t, Entry>>;

  uint32_t labelOf(Expander& step, uint32_t source);

  std::vector<Entry> nodeAtoms_;
  std::vector<Entry> edgeAtoms_;
  Atoms sourceAtoms_;  // The edge atoms that are the same for every edge of a node.
  Atoms stepAtoms_;
  StateIndex labels_;
  uint32_t source_ = kNone;  // The node that `sourceLabel_` is of.
  std::vector<Word> sourceLabel_;
  std::vector<Word> label_;
};

}  // namespace fsmcheck::search
