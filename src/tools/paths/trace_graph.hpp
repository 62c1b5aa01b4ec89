// A graph whose walks are the traces of a spec, each once. A node is the set of states that one trace may stand for:
// they differ only in what a trace does not show.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <gmpxx.h>

#include "space/subsets.hpp"
#include "tools/paths/argument_classes.hpp"
#include "tools/runs/event_graph.hpp"

namespace fsmcheck {

class TraceGraph {
 public:
  /// Steps that differ only in their arguments.
  struct Bundle {
    uint32_t target;
    mpz_class steps;
  };
  struct Node {
    bool ends = false;                  // Whether no step may be enabled.
    std::span<const uint32_t> targets;  // One for each step that looks different,
    std::span<const Bundle> bundles;    // but for those that counting takes together.
  };

  enum class Use : uint8_t {
    Counting,  // A choice with too many values throws Undecided.
    Listing,   // Such a choice takes a few, and the steps are kept.
  };

  /// No step that it is asked for may fault.
  TraceGraph(const LoadedSpec& spec, Use use, const Budget& budget);

  bool isComplete() const { return graph_.isComplete(); }
  const std::vector<uint32_t>& starts() const { return starts_; }
  uint32_t size() const { return sets_.size(); }
  State state(uint32_t node) const { return graph_.state(sets_.members(node).front()); }
  /// Valid until the next call.
  Node expanded(uint32_t node);
  /// For a listing, the step to one of an expanded node's targets.
  const Step& step(uint32_t node, size_t index) const { return steps_[rows_[node].first + index]; }

 private:
  /// What a trace shows of a step: its call, its outputs and its target.
  using Looks = std::array<uint32_t, 3>;
  struct Row {
    uint64_t first = 0;
    uint32_t count = kNone;  // Until the node is expanded.
    bool ends = false;
  };

  uint32_t looksOfState(uint32_t node);
  Looks looksOfEdge(const EventGraph::Edge& edge);
  bool addTargets(uint32_t node);
  void addBundles(uint32_t node, std::vector<uint32_t>& ending);
  bool addSteps(std::span<const uint32_t> members);
  void requireEveryValue() const;

  const System& system_;
  const Use use_;
  const std::vector<uint32_t> shown_;
  search::Effort effort_;
  EventGraph graph_;
  search::Subsets sets_;
  ArgumentClasses classes_{system_, EventGraph::kMostSteps};
  absl::flat_hash_map<uint32_t, std::vector<Bundle>> bundles_;  // By node.
  Numbering<std::vector<Number>> shownStates_;
  std::vector<uint32_t> shownStateOf_;  // By the graph's node, where a trace hides some of it.
  std::vector<uint32_t> starts_;
  std::vector<Row> rows_;
  std::vector<uint32_t> targets_;
  std::deque<Step> steps_;  // For a listing, one for each of `targets_`.
  std::vector<std::pair<Looks, uint32_t>> reached_;
};

}  // namespace fsmcheck
