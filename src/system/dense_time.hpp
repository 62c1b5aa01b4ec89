// A timed system as an untimed one whose clocks are real variables, for the solvers. Each step ends with an internal
// firing that waits, so a state here is an instant at which a wait ends.
#pragma once

#include "system/goal.hpp"
#include "system/timing.hpp"
#include "term/walk.hpp"

namespace fsmcheck {

class DenseTime {
 public:
  /// `timed` must outlive it.
  explicit DenseTime(const System& timed);

  /// Not so for a loop, which need not close on the clocks, nor where the goal follows a condition through a wait.
  static bool canState(const Goal& goal);

  const System& system() const { return system_; }
  /// Throws Undecided where an Enabled cannot be stated.
  Goal translate(Goal goal);
  /// The timed system's path that an execution of this one stands for.
  Path original(const Execution& execution) const;

 private:
  Term addVariable(const char* name, Sort sort, std::vector<Number> initial);
  /// The same term after `delay` has passed.
  Term later(Term term, Term delay) const;
  Term allowsWaitOf(Term delay) const;
  Term someStep(Term condition) const;

  const System& timed_;
  System system_;
  Term broken_;   // The last step has led to where an invariant is false, and so was none.
  Term started_;  // A constant: a guess at when the stopwatch is last restarted.
  TermMap<Term> resolved_;
};

}  // namespace fsmcheck
