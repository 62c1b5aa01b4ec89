// Copies of a relation, one for each step. Constants fold from frame to frame, so what cannot happen yet costs nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "solver/pulse.hpp"
#include "solver/relation.hpp"
#include "solver/solver.hpp"
#include "solver/term_table.hpp"

namespace fsmcheck {

enum class Origin { Start, AnyState };

class Unroller {
 public:
  /// All three must outlive it, and `out` must not be given terms from elsewhere.
  Unroller(const Relation& relation, Origin origin, Assertions& out, const Budget& budget);

  /// How many steps have been added.
  size_t depth() const { return frames_.size() - 1; }
  /// A state term at the last state, or a step term for the step that may leave it.
  Term now(Term term);
  /// Adds that step. The registers in `ruledOut` are members of one-hot sets, and are to be false after it.
  void advance(std::span<const uint32_t> ruledOut = {});

  /// The run in the solver's model, with or without the step from the last state.
  Run run(Solver& solver, bool lastStep) const;
  /// What a leaf of the unrolling stands for, as in `count@3`.
  std::string nameOf(Term leaf) const;

 private:
  struct Frame {
    std::vector<Term> state;
    std::vector<Term> inputs;  // Null until it is read.
  };

  Term copyOf(Term leaf, size_t position, const Interval& range);
  Term valueOfLeaf(Term leaf);
  /// Gives each value that is more than a literal a leaf, so that terms do not grow with the depth.
  void enter(std::vector<Term> state, size_t position);

  const Relation& relation_;
  Assertions& out_;
  Pulse pulse_;
  Terms terms_;
  std::vector<std::pair<Term, size_t>> originals_;  // For each leaf here, the relation's and the position.
  std::vector<Term> startChoices_;
  std::vector<Frame> frames_;
  TermTable<Term> copies_;  // In the last frame.
};

}  // namespace fsmcheck
