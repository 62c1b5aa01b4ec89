// Turns "some step is possible" into a plain condition on the state.
#pragma once

#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

class Enabledness {
 public:
  explicit Enabledness(const System& system) : system_(system) {}

  /// `term` with every Enabled eliminated; their operands may read Event and Moves signals, arguments and the state.
  /// Throws Undecided where a guard is not linear in an argument that has many values.
  Term resolve(Term term);
  /// Whether no step is enabled.
  Term ended() { return resolve(!enabled(system_.terms->boolean(true))); }

 private:
  Term someStep(Term condition);

  const System& system_;
  TermMap<Term> resolved_;
};

/// Whether the part has a move, over the state and the action's arguments.
Term hasMove(const System& system, const Part& part);

}  // namespace fsmcheck
