// Which promises an execution keeps, worked out from its end backwards.
#include "certify/witness.hpp"

namespace fsmcheck {
namespace {

/// For each promise, whether the trace keeps it from some position on.
using Kept = std::vector<bool>;

/// What going round the loop for ever keeps. A promise that must be fulfilled is a least fixed point and any other a
/// greatest. Each depends only on itself and on those nested in it, so each round settles at least one more.
Kept keptByLoop(const TraceGoal& goal, const Observed& observed, size_t loop, size_t length) {
  std::vector<Kept> kept(length - loop, Kept(goal.promises.size()));
  for (size_t round = 0; round <= goal.promises.size(); ++round) {
    const std::vector<Kept> before = kept;
    for (size_t i = 0; i < goal.promises.size(); ++i) {
      kept[0][i] = goal.promises[i].fulfils.isNull();
      for (size_t back = 2 * kept.size(); back-- > 0;) {
        const size_t at = back % kept.size();
        kept[at][i] = observed.holds(goal.promises[i].step, loop + at, kept[(at + 1) % kept.size()]);
      }
    }
    if (kept == before) break;
  }
  return kept[0];
}

}  // namespace

std::vector<bool> positionsMeeting(const TraceGoal& goal, const Observed& observed, const Execution& execution) {
  const size_t last = execution.steps.size();
  Kept kept;
  if (execution.loop) {
    kept = keptByLoop(goal, observed, *execution.loop, last);
  } else {
    for (const Promise& promise : goal.promises) kept.push_back(observed.holds(promise.last, last));
  }
  std::vector<bool> positions(last + 1, kept[0]);
  for (size_t position = last; position-- > 0;) {
    const Kept next = kept;
    for (size_t i = 0; i < kept.size(); ++i) kept[i] = observed.holds(goal.promises[i].step, position, next);
    positions[position] = kept[0];
  }
  return positions;
}

}  // namespace fsmcheck
