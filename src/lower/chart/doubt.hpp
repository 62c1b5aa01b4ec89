// Whether the answer to `possibly` holds whatever the free choices are.
//
// A free choice adds behaviour that the real code may lack. That keeps a proof that something never happens, but not a
// claim that something can. So an answer is confirmed on a system that notes when a free choice has mattered.
#pragma once

#include <vector>

#include <absl/container/flat_hash_set.h>

#include "model/model.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck::chart {

class DoubtingSystem {
 public:
  DoubtingSystem(const model::Model& model, const System& system, const Goal& goal);

  const System& system() const { return system_; }
  /// For a ReachGoal: a witness whatever the free choices are.
  Goal surelyReached() const;
  /// A stranded state that is reached, and is stranded, whatever the free choices are. Its trace is also the original
  /// system's, with more variables.
  Goal surelyStranded() const;
  /// A state from which every way to the target leans on a free choice. With none, the property surely holds.
  Goal perhapsStranded() const;
  /// Whether a condition is true for some values of the free choices, or for all. It errs towards doubt.
  Term mayHold(Term condition) const { return !mustHold(!condition); }
  Term mustHold(Term condition) const;

 private:
  Term isOpen(Term condition) const { return mayHold(condition) && !mustHold(condition); }
  Term leans(const Action& action, const std::vector<bool>& relevant) const;

  System system_;
  Goal goal_;
  absl::flat_hash_set<Term> free_;  // The leaves of the unknowns in guards and actions.
  Term paused_;   // An extra step has split the trace in two: the way to a state, and the way on from it.
  Term doubted_;  // A free choice has mattered in this half.
};

}  // namespace fsmcheck::chart
