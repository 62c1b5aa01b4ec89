// Turns "some step is possible" into a plain condition on the state.
#pragma once

#include <string>

#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

class Enabledness {
 public:
  explicit Enabledness(const System& system) : system_(system) {}

  /// `term` with every Enabled eliminated; their operands may read Event and Moves signals, arguments and the state.
  /// Throws Undecided where `exists` does. In a system that tracks time they stay, for the engines to judge.
  Term resolve(Term term);
  /// Whether no step is enabled.
  Term ended() { return neverEnds ? system_.terms->boolean(false) : resolve(!enabled(system_.terms->boolean(true))); }

  /// Where `ended` cannot be stated, setting this leaves the goals that are made with it only some of their witnesses.
  bool neverEnds = false;

 private:
  Term someStep(Term condition);

  const System& system_;
  TermMap<Term> resolved_;
  TermMap<std::string> refused_;
};

/// Whether the part has a move, over the state and the action's arguments.
Term hasMove(const System& system, const Part& part);

/// Adds a part that has the effect whenever the action fires, and that blocks it unless `guard` holds.
void addToEveryFiring(Action& action, Term guard, uint32_t effect, const System& system);

}  // namespace fsmcheck
