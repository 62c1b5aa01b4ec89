// A TraceGraph for counting, on the packed states of search. Each node is one state, so it needs a spec that hides none
// of its state from a trace.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "check/loaded_spec.hpp"
#include "space/expander.hpp"
#include "space/store/state_index.hpp"
#include "tools/runs/numbering.hpp"

namespace fsmcheck {

class PackedGraph {
 public:
  struct Node {
    bool ends = false;
    std::span<const uint32_t> targets;  // One for each step that looks different.
  };

  /// Null where a trace hides some of the state. No step that it is
  /// asked for may fault, and a choice with too many values throws Undecided.
  static std::unique_ptr<PackedGraph> of(const LoadedSpec& spec, const Budget& budget);

  const std::vector<uint32_t>& starts() const { return starts_; }
  uint32_t size() const { return states_.size(); }
  /// Valid until the next call.
  Node expanded(uint32_t node);

 private:
  struct Edges {
    uint64_t first = 0;
    uint32_t count = kNone;  // Until the node is expanded.
  };

  PackedGraph(const LoadedSpec& spec, const Budget& budget);
  uint32_t labelOfStep();
  void addStarts();
  void requireEveryValue() const;

  search::Space space_;
  search::Expander expander_;
  search::Effort effort_;
  search::StateIndex states_;
  search::StateIndex outputs_;                                  // Each set of them that a step has given.
  Numbering<std::pair<uint32_t, std::vector<Number>>> labels_;  // Events with their arguments.
  std::vector<uint32_t> starts_;
  std::vector<Edges> edges_;  // By node.
  std::vector<uint32_t> targets_;
  std::vector<std::tuple<uint32_t, uint32_t, uint32_t>> looks_;  // Of one node's steps: label, outputs and target.
};

}  // namespace fsmcheck
