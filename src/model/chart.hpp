// What a statechart has beyond a flat machine: a tree of states, divided into regions.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/model.hpp"

namespace fsmcheck::model {

/// Under Rules::Scxml an action sees states change as they are exited and entered, so in its terms the machine's own
/// state i is the Scratch leaf i.
///
/// Nodes are numbered as the machine's states, with the root last. The leaves of the root's region come first, so the
/// machine's control slot holds the index of a state, as a flat machine's does.
struct Chart {
  /// Whose rules hold where statechart dialects differ.
  enum class Rules : uint8_t { Tiers, Scxml, Xstate };
  enum class Kind : uint8_t { Atomic, Final, Compound, Parallel, ShallowHistory, DeepHistory };

  struct Node {
    Kind kind = Kind::Atomic;
    uint32_t parent = kNone;
    std::vector<uint32_t> children;  // In document order, without the histories.
    std::vector<uint32_t> histories;
    std::vector<uint32_t> initial;  // What a compound or history state enters by default.
    std::vector<Statement> initialAction;
    std::vector<Statement> entry;
    std::vector<Statement> exit;
    uint32_t doneEvent = kNone;  // kNone if no transition takes it.

    uint32_t order = 0;  // Its rank in the document; its descendants have the ranks from there up to `orderEnd`.
    uint32_t orderEnd = 0;
    uint32_t region = 0;
    uint32_t firstValue = 0;  // The values of its region for which it is active, up to `endValue`.
    uint32_t endValue = 0;

    bool isHistory() const { return kind == Kind::ShallowHistory || kind == Kind::DeepHistory; }
    /// Whether it is active, if its region is and has this value.
    Term isActiveAt(Term value) const;
  };

  /// The root or a child of a parallel state, with its descendants down to the atomic and parallel ones: its leaves.
  /// While the region is active just one of them is, and its slot says which. Otherwise the slot is 0.
  struct Region {
    uint32_t top = 0;
    uint32_t slot = kNone;  // kNone where there is one leaf, except for the root's.
    std::vector<uint32_t> leaves;
  };

  /// The rest of a Transition, whose own `target` is the first of `targets`.
  struct Route {
    std::vector<uint32_t> targets;
    bool eventless = false;  // Its event is Transition::kSilent.
    bool internal = false;   // If every target is the source or lies within it, the source is not exited.
  };

  Rules rules = Rules::Tiers;
  std::vector<Node> nodes;
  std::vector<Region> regions;                // In document order, the root's first.
  std::vector<std::vector<uint32_t>> starts;  // The machine starts by entering the states of any one of these.
  std::vector<uint32_t> finishing;            // The machine stops once one of these is done, or a leaf and active.
  bool acceptsWhenFinished = true;            // It names no accepting state.
  std::map<uint32_t, uint32_t> timeouts;      // The state of each event that is a timeout.
  std::vector<uint32_t> alphabet;             // The events that an `else` transition stands for.
  uint32_t firstEntry = 0;  // The Takes signal that says that a step enters state 0; the other states' follow.
  uint32_t firstTransition = 0;
  std::vector<Route> routes;  // For the model's transitions from `firstTransition` on.

  uint32_t root() const { return nodes.size() - 1; }
  const Route& route(uint32_t transition) const { return routes[transition - firstTransition]; }
  /// Whether `inner` is `outer` or lies within it.
  bool contains(uint32_t outer, uint32_t inner) const {
    return nodes[outer].order <= nodes[inner].order && nodes[inner].order < nodes[outer].orderEnd;
  }
  /// The innermost node that contains both.
  uint32_t commonAncestor(uint32_t a, uint32_t b) const;
  /// Whether they lie in different regions of a parallel state.
  bool areOrthogonal(uint32_t a, uint32_t b) const;
};

/// Whether a statechart is in that state. For any machine, see model/atoms.hpp.
Term isActive(const Model& model, const Machine& machine, uint32_t state);

/// Whether a state is done: it is final and active, or has such a child, or is parallel with each of its regions done.
Term isDone(const Chart& chart, uint32_t state, absl::FunctionRef<Term(uint32_t)> isActive);

/// Whether a statechart has stopped.
Term isFinished(const Chart& chart, Terms& terms, absl::FunctionRef<Term(uint32_t)> isActive);

/// The active states that have no children, in document order, given a value for each slot.
std::vector<uint32_t> activeLeaves(const Machine& machine, std::span<const Number> slots);

}  // namespace fsmcheck::model
