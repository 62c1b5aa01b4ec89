// A TraceGoal as an automaton over a graph's labels, built as it is used. Its states are sets of owed promises.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "search/trace/graph.hpp"

namespace fsmcheck::search {

class Automaton {
 public:
  /// Sorted indices of promises.
  using Set = std::vector<uint32_t>;

  /// One way to keep some promises over a step.
  struct Option {
    uint32_t owed;     // The set that is then owed.
    uint32_t delayed;  // The set of those that must be fulfilled some time, and were owed and put off.
  };

  explicit Automaton(const TraceGoal& goal);

  /// What the graph must label its nodes and edges with.
  const std::vector<Term>& nodeAtoms() const { return nodeAtoms_; }
  const std::vector<Term>& edgeAtoms() const { return edgeAtoms_; }
  /// The edge atoms of a fairness item.
  static uint32_t takenAtom(size_t item) { return 2 * item; }
  static uint32_t enabledAtom(size_t item) { return 2 * item + 1; }

  const TraceGoal& goal() const { return goal_; }
  uint32_t first() { return numberOf({0}); }
  uint32_t numberOf(const Set& set);
  const Set& operator[](uint32_t set) const { return sets_[set]; }

  /// Whether a finite trace may stop at the node with these promises owed.
  bool mayStop(const Graph& graph, uint32_t node, uint32_t owed) const;
  /// The node atoms that must all hold for that, and the edge atoms that `options` reads.
  Set stopAtomsOf(uint32_t owed) const;
  Set edgeAtomsOf(uint32_t owed) const;
  /// False if no loop that keeps its promises has a position where these are owed.
  bool mayRecur(uint32_t owed) const;
  /// Whether every trace has a way through it, or a prefix that may stop.
  bool followsEveryTrace() const;
  /// Whether no promise is about the next position alone.
  bool ignoresStuttering() const;
  /// The least demanding options. They stay valid.
  std::span<const Option> options(const Graph& graph, uint32_t owed, uint32_t label);

 private:
  /// Sets of which none holds another. A promise that is put off appears as its index plus the number of promises.
  using Ways = std::vector<Set>;

  Ways waysOf(const Graph& graph, Term term, uint32_t label) const;
  void collectAtoms(Term term);

  const TraceGoal& goal_;
  std::vector<Term> nodeAtoms_;
  std::vector<Term> edgeAtoms_;
  TermMap<uint32_t> atomOf_;
  std::vector<bool> lasts_;  // By promise: whether it may be owed again and again, though it is kept.
  std::deque<Set> sets_;
  absl::flat_hash_map<Set, uint32_t> numbers_;
  absl::flat_hash_map<uint64_t, std::vector<Option>> options_;
};

}  // namespace fsmcheck::search
