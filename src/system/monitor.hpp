// Formulas as goals. What each temporal operator means is stated here and nowhere else.
//
// Every function throws Undecided where `enabled`, `deadlock` or the end of a trace cannot be stated exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "system/enabledness.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// A counterexample to `claim`: a prefix that refutes it, a trace that ends or a fair lasso. It is a ReachGoal wherever
/// that is enough. A claim that has a `within` must be just one deadline, and the system must track time.
Goal counterexampleGoal(const System& system, Enabledness& enabledness, const Formula& claim,
                        std::optional<uint64_t> bound);

/// A trace of exactly `steps` steps on which `formula` holds.
Goal instanceGoal(const System& system, Enabledness& enabledness, const Formula& formula, uint64_t steps);

/// A trace to a state from which time can neither pass for ever nor come to the end of a trace: every run from there
/// takes endlessly many steps in a bounded time. The system must track time.
Goal timeTrapGoal(const System& system, std::optional<uint64_t> bound);

/// A trace that shows `formula` to have the value, fair or not. It may be asked at any position, unless `onlyFirst`.
Goal valueGoal(const System& system, Enabledness& enabledness, const Formula& formula, bool value, bool onlyFirst);

/// The ways in which evaluating a formula can fault.
struct FormulaHazards {
  Goal goal;                    // A trace to any of them.
  std::vector<Hazard> hazards;  // Each `when` reads the goal's latches, and holds only where the formula gets that far.
};
FormulaHazards hazardsOf(const System& system, Enabledness& enabledness, const Formula& formula);

/// `always not condition`
Formula never(Formula condition);

}  // namespace fsmcheck
