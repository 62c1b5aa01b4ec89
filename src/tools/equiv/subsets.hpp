// The subset construction on one side of a comparison, as far as it is asked for: after a word, a spec is in the set of
// all states that some run of it leads to, with silent steps wherever they fit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/effort.hpp"
#include "tools/equiv/alphabet.hpp"
#include "tools/runs/event_graph.hpp"

namespace fsmcheck::equiv {

/// The variables on which a side's steps, outputs and acceptance depend.
std::vector<bool> variablesThatMatter(const Alphabet& alphabet, size_t side);

class Subsets {
 public:
  static constexpr uint32_t kEmpty = 0;

  struct Move {
    uint32_t outputs = 0;  // In the numbering that was given.
    uint32_t target = kEmpty;
    bool isSure = true;  // Whether it is made whatever untranslated code decides.
  };

  /// `outputs` numbers sets of the alphabet's outputs, and has 0 for the empty one.
  Subsets(const Alphabet& alphabet, size_t side, Numbering<std::vector<uint32_t>>& outputs, search::Effort& effort);

  uint32_t start() { return closure(graph_.starts()); }
  uint32_t size() const { return sets_.size(); }
  /// Valid until the next set is made.
  std::span<const uint32_t> members(uint32_t set) const {
    return {members_.data() + sets_[set].first, sets_[set].size};
  }
  bool accepts(uint32_t set) const { return sets_[set].accepting > 0; }
  bool surelyAccepts(uint32_t set) const {
    return accepts(set) && (isKnown_ || sets_[set].accepting == sets_[set].size);
  }

  /// Appends the events that the set may take, in no order; kNone for a silent step.
  void addEvents(uint32_t set, std::vector<uint32_t>& events);
  /// One move for each set of outputs that the event may give, in their order. Silent steps count only if they give
  /// some.
  void listMoves(uint32_t set, uint32_t event, std::span<const Number> arguments, std::vector<Move>& moves);

  const EventGraph& graph() const { return graph_; }
  const std::vector<bool>& matters() const { return matters_; }
  /// Whether a step that faults has been met.
  bool faults() const { return faults_; }

 private:
  struct Set {
    size_t first = 0;
    uint32_t size = 0;
    uint32_t accepting = 0;  // How many of its members are.
  };

  /// Appends each step's outputs and target to `reached`. False if there is none.
  bool step(uint32_t node, uint32_t action, std::span<const Number> arguments,
            std::vector<std::pair<uint32_t, uint32_t>>& reached);
  uint32_t commonOutputs(uint32_t own);
  uint32_t closure(std::vector<uint32_t> nodes);
  uint32_t closure(uint32_t node);
  uint32_t make(std::span<const uint32_t> nodes);

  const Alphabet& alphabet_;
  const size_t side_;
  const bool isKnown_;
  Numbering<std::vector<uint32_t>>& outputs_;
  search::Effort& effort_;
  std::vector<bool> matters_;
  EventGraph graph_;
  bool faults_ = false;

  std::vector<Set> sets_ = {Set()};
  std::vector<uint32_t> members_;
  std::vector<uint32_t> setOfNode_;  // Of the node alone, closed; kEmpty until that is needed.
  absl::flat_hash_map<std::vector<uint32_t>, uint32_t> setOfNodes_;
  std::vector<uint32_t> commonOutputs_;
  std::vector<std::pair<uint32_t, uint32_t>> reached_;
};

}  // namespace fsmcheck::equiv
