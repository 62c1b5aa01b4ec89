// IC3, or property-directed reachability (Bradley, 2011; Eén, Mishchenko and Brayton, 2011).
#pragma once

#include <optional>
#include <vector>

#include "prove/ic3/frames.hpp"
#include "prove/symbolic_engine.hpp"

namespace fsmcheck {

class Ic3 {
 public:
  /// It builds on the lemmas, which must be inductive.
  Ic3(const Task& task, std::vector<Lemma> lemmas, SolverKind kind)
      : task_(task), lemmas_(std::move(lemmas)), kind_(kind), frames_(task.relation(), lemmas_, kind) {}

  /// On a finite relation it always comes to an answer. If the budget stops first, a later call goes on from there.
  Finding run(const Budget& budget);

 private:
  /// States that lead to something bad, and so must be shown out of reach.
  struct Obligation {
    Predecessor states;
    const Obligation* successor;
    int predecessors = 0;
  };

  /// Blocks the states in the top frame, or finds a run through them.
  std::optional<Run> block(Predecessor bad);
  Run runFrom(const Obligation& first);
  /// Moves each cube up as far as it stays blocked. A level that is left with none is an inductive invariant.
  std::optional<size_t> propagate();
  Outcome proof(size_t level);

  const Task& task_;
  const std::vector<Lemma> lemmas_;
  const SolverKind kind_;
  Frames frames_;
  /// Whether blocked states are tried again a level higher, which finds witnesses far longer than there are levels.
  bool looksAhead_ = true;
};

}  // namespace fsmcheck
