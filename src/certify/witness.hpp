// Checks an engine's witness on the whole system, with the exact stepper.
#pragma once

#include <optional>
#include <vector>

#include "system/execution.hpp"
#include "system/goal.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// The path carried out, if it is legal, lies within the goal's bound and meets the goal. For a StrandedGoal that means
/// its premise; that the target is out of reach is a proof's business.
std::optional<Execution> certify(const System& system, const Goal& goal, const Path& path);

/// The same for what has been carried out already.
bool meets(const Goal& goal, const Execution& execution);

/// An execution with the values of a goal's latches along it. It must not outlive the execution.
class Observed {
 public:
  Observed(const Goal& goal, const Execution& execution);

  /// A term at a position; it may read the step that leaves it, if there is one. Promise leaves take `owed`.
  /// Clocks are read as the position's wait ends, or at the last instant that a pause gives it.
  Number value(Term term, size_t position, const std::vector<bool>& owed = {}, ReadAt at = ReadAt::State) const;
  bool holds(Term term, size_t position, const std::vector<bool>& owed = {}) const {
    return value(term, position, owed).isTrue();
  }
  bool sameLatches(size_t a, size_t b) const { return latches_.empty() || latches_[a] == latches_[b]; }

 private:
  const Execution& execution_;
  std::vector<std::vector<bool>> latches_;  // By position.
  std::vector<Number> stopwatch_;           // By position, before its wait.
};

/// For each position of an execution that does not fault, whether the goal's first promise is kept from there on.
std::vector<bool> positionsMeeting(const TraceGoal& goal, const Observed& observed, const Execution& execution);

}  // namespace fsmcheck
