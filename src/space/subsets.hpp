// The subset construction: after a word, a system is in the set of all the nodes of its graph that some run leads to,
// with silent steps wherever they fit. What a word's symbols are, and which steps are silent, is the caller's to say.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

namespace fsmcheck::search {

/// A set in the making. Its members have indices in the order that they were added, and clearing it costs nothing.
class NodeSet {
 public:
  /// The node's index, and whether it is new.
  std::pair<uint32_t, bool> add(uint32_t node) {
    if (node >= indexOf_.size()) indexOf_.resize(2 * size_t{node} + 1);
    uint32_t& index = indexOf_[node];
    if (index < nodes_.size() && nodes_[index] == node) return {index, false};
    index = nodes_.size();
    nodes_.push_back(node);
    return {index, true};
  }
  void clear() { nodes_.clear(); }
  const std::vector<uint32_t>& nodes() const { return nodes_; }

  /// Calls `follow` with the index of each member, and of each that it adds in turn.
  void close(absl::FunctionRef<void(uint32_t)> follow);
  /// Within `close`, gives a member another turn if it has had one.
  void revisit(uint32_t index) {
    if (index < followed_) again_.push_back(index);
  }

 private:
  std::vector<uint32_t> nodes_;
  std::vector<uint32_t> indexOf_;  // By node; stale unless that member is that node.
  uint32_t followed_ = 0;
  std::vector<uint32_t> again_;
};

/// Closed sets by number. Equal sets have equal numbers.
class Subsets {
 public:
  static constexpr uint32_t kEmpty = 0;

  /// Adds the targets of a node's silent steps. Null where there are none.
  using Silent = std::function<void(uint32_t node, NodeSet& into)>;
  explicit Subsets(Silent silent = {}) : silent_(std::move(silent)) {}

  /// The set of these nodes and all that silent steps lead to.
  uint32_t closure(std::span<const uint32_t> nodes);

  /// Sorts the steps out of a set, each a label and a target, and calls `take` with each label and the set that it
  /// leads to.
  template <class Label, class Take>
  void group(std::vector<std::pair<Label, uint32_t>>& steps, const Take& take) {
    if (steps.size() > 1) std::sort(steps.begin(), steps.end());
    for (size_t end = 0; end < steps.size();) {
      const Label& label = steps[end].first;
      for (targets_.clear(); end < steps.size() && steps[end].first == label; ++end) {
        if (targets_.empty() || targets_.back() != steps[end].second) targets_.push_back(steps[end].second);
      }
      take(label, closure(targets_));
    }
  }

  uint32_t size() const { return sets_.size(); }
  /// In order. Valid until the next set is made.
  std::span<const uint32_t> members(uint32_t set) const {
    return {members_.data() + sets_[set].first, sets_[set].size};
  }
  bool includes(uint32_t set, uint32_t subset) const;

 private:
  struct Set {
    size_t first = 0;
    uint32_t size = 0;
    uint32_t sameHash = kEmpty;  // An earlier set with its hash.
    uint64_t summary = 0;        // A bit for each member, which rules out most inclusions.
  };

  uint32_t close(std::span<const uint32_t> nodes);
  uint32_t append(std::span<const uint32_t> nodes);

  Silent silent_;
  std::vector<Set> sets_ = {Set()};
  std::vector<uint32_t> members_;
  std::vector<uint32_t> setOfNode_;  // The closure of the node alone; kEmpty until that is needed.
  absl::flat_hash_map<size_t, uint32_t> lastWithHash_;
  NodeSet closing_;
  std::vector<uint32_t> sorted_;
  std::vector<uint32_t> targets_;
};

}  // namespace fsmcheck::search
