// Bounded model checking: is there a witness of 0 steps, of 1, of 2? One solver keeps what it learns on the way.
#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "base/work_slice.hpp"
#include "prove/distances.hpp"
#include "prove/engines.hpp"
#include "prove/symbolic_engine.hpp"
#include "solver/unroller.hpp"

namespace fsmcheck {
namespace {

Outcome allTracesEnd(uint64_t steps) {
  return {.proved = true, .method = fmt::format("no trace that matters goes on for {} steps", steps)};
}

class Unrolling final : public SymbolicEngine {
 public:
  Unrolling(const System& system, SolverKind kind) : SymbolicEngine(system, kind, Aim::Witnesses) {}

 private:
  Finding examine(const Task& task) override {
    const Distances distances(task.relation(), task.budget);
    if (distances.fromStart() == Distances::kNever) {
      return Outcome{.proved = true, .method = "no sequence of transitions leads there"};
    }
    const uint64_t bound = task.goal.bound.value_or(Distances::kNever);
    // The nearer the horizon the more can be pruned, so it recedes only as the nearer ones prove empty.
    const bool prunes = distances.farthest() > 0 && !wantsExactLength(task.goal);
    for (uint64_t slack = 0;; slack = 2 * slack + 1) {
      const uint64_t horizon = prunes ? std::min(bound, distances.fromStart() + slack) : bound;
      if (std::optional<Finding> finding = unrollTo(horizon, distances, task)) return std::move(*finding);
      if (horizon < bound) continue;
      return !wantsExactLength(task.goal) && plainlyEndsBy(bound, task) ? allTracesEnd(bound + 1) : task.boundedPass();
    }
  }

  std::optional<Finding> unrollTo(uint64_t horizon, const Distances& distances, const Task& task) const {
    const Relation& relation = task.relation();
    const bool exact = wantsExactLength(task.goal);
    const std::unique_ptr<Solver> solver = makeSolver(kind_, task.budget);
    Unroller unroller(relation, Origin::Start, *solver, task.budget);
    const auto isOpen = [&](uint64_t steps) { return static_cast<int64_t>(steps) > task.headway.clearedSteps; };
    const auto happens = [&](Term ending) {
      const Term here = unroller.now(ending);
      if (solver->allows(here)) return true;
      solver->add(!here);
      return false;
    };
    for (uint64_t depth = 0;; ++depth) {
      task.budget.check();
      if (exact ? depth == horizon : isOpen(depth)) {
        if (happens(relation.target)) return unroller.run(*solver, false);
        task.clear(depth);
      }
      if (depth == horizon) return {};
      // A fault goes before a witness of the same length. What others have cleared may still be unsettled here.
      if ((isOpen(depth + 1) || task.encoding.mayStayUnsettled()) && happens(relation.breaks)) {
        return unroller.run(*solver, true);
      }
      if (isOpen(depth + 1) && happens(relation.finalStep)) return unroller.run(*solver, true);

      const uint64_t left = horizon - depth - 1;
      const bool stuck = unroller.now(relation.advances).isFalse();
      unroller.advance(distances.beyond(left));
      const bool asks = std::has_single_bit(depth + 1) && (!task.goal.bound || depth >= tuning::kShortBound);
      if (left >= distances.farthest() && (stuck || (asks && !solver->check({}, {})))) {
        return exact ? task.boundedPass() : allTracesEnd(depth + 1);
      }
    }
  }

  /// Whether it is quick to see that no step leaves the position `bound`, which makes a bounded pass a proof.
  bool plainlyEndsBy(uint64_t bound, const Task& task) const {
    const Relation& relation = task.relation();
    try {
      const WorkSlice slice(task.budget, tuning::kEndingSeconds);
      const Budget& moment = slice.budget();
      const std::unique_ptr<Solver> solver = makeSolver(kind_, moment);
      Unroller unroller(relation, Origin::Start, *solver, moment);
      while (unroller.depth() < bound) unroller.advance();
      return !solver->allows(unroller.now(relation.advances || relation.breaks));
    } catch (const Undecided&) {
      return false;
    }
  }
};

}  // namespace

std::unique_ptr<Engine> makeUnrolling(const System& system, SolverKind kind) {
  return std::make_unique<Unrolling>(system, kind);
}

}  // namespace fsmcheck
