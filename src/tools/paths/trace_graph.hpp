// A graph whose walks are the traces of a spec, each once. A node is the set of states that one trace may stand for:
// they differ only in what a trace does not show.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "check/loaded_spec.hpp"
#include "space/effort.hpp"
#include "system/execution.hpp"
#include "tools/runs/numbering.hpp"

namespace fsmcheck {

class TraceGraph {
 public:
  struct Node {
    bool isExpanded = false;
    bool ends = false;              // Whether no step may be enabled.
    std::vector<uint32_t> targets;  // One for each step that looks different.
    std::vector<Step> steps;        // Those steps, if they are kept.
  };

  enum class Use : uint8_t {
    Counting,  // A choice with too many values throws Undecided.
    Listing,   // Such a choice takes a few, and the steps are kept.
  };

  /// No step that it is asked for may fault.
  TraceGraph(const LoadedSpec& spec, Use use, const Budget& budget);

  bool isComplete() const { return isComplete_; }
  const std::vector<uint32_t>& starts() const { return starts_; }
  uint32_t size() const { return sets_.size(); }
  const State& state(uint32_t node) const { return sets_[node].front(); }
  /// Valid until the next call.
  const Node& expanded(uint32_t node);

 private:
  template <class List>
  auto listed(const List& list);
  /// One step of each group that looks the same, and the node that the group leads to.
  void group(std::vector<Step> steps, Node& into);

  const LoadedSpec& spec_;
  const Use use_;
  bool isComplete_ = true;
  const std::vector<uint32_t> shown_;
  search::Effort effort_;
  Numbering<std::vector<State>> sets_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> starts_;
};

}  // namespace fsmcheck
