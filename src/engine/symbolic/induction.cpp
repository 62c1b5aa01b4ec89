// k-induction (Sheeran, Singh and Stålmarck, 2000): nothing is bad in the first k steps, nor after k good ones from
// anywhere. Most properties fail that for want of a few plain facts, and pass at k = 0 or 1 once they are given them.
#include <fmt/core.h>

#include "engine/symbolic/engines.hpp"
#include "engine/symbolic/ic3/ic3.hpp"
#include "engine/symbolic/infer/invariants.hpp"
#include "solver/unroller.hpp"

namespace fsmcheck {
namespace {

using MakeSolver = std::unique_ptr<Solver> (*)(SolverKind, const Budget&);

/// Tries each k up to `most`.
std::optional<Finding> induct(const Task& task, const std::vector<Lemma>& lemmas, uint32_t most, MakeSolver make,
                              SolverKind kind, const Budget& budget) {
  const Relation& relation = task.relation();
  const std::unique_ptr<Solver> stepSolver = make(kind, budget);
  Unroller step(relation, Origin::AnyState, *stepSolver, budget);
  std::unique_ptr<Solver> baseSolver;
  std::optional<Unroller> base;
  for (uint32_t k = 0;; ++k) {
    for (const Lemma& lemma : lemmas) stepSolver->add(step.now(lemma.holds));
    if (!stepSolver->allows(step.now(relation.bad()))) {
      return task.proof(k <= 1 ? "induction" : fmt::format("induction over {} steps", k), lemmas, k, kind);
    }
    if (k == most || k == task.goal.bound) return {};

    if (k == 0) base.emplace(relation, Origin::Start, *(baseSolver = make(kind, budget)), budget);
    if (k > 0) base->advance();
    if (baseSolver->allows(base->now(relation.target))) return base->run(*baseSolver, false);
    task.clear(k);
    for (const Term ending : {relation.breaks, relation.finalStep}) {
      if (baseSolver->allows(base->now(ending))) return base->run(*baseSolver, true);
    }
    stepSolver->add(!step.now(relation.bad()));
    step.advance();
  }
}

class Induction final : public SymbolicEngine {
 public:
  Induction(const System& system, SolverKind kind) : SymbolicEngine(system, kind, Aim::Proofs), invariants_(system) {}

 private:
  Finding examine(const Task& task) override {
    constexpr double kSecondsEach = 2;
    constexpr uint32_t kDeepest = 12;
    Invariants::Set& known = invariants_.of(task.encoding.options(), task.budget);
    std::optional<Finding> finding;
    const auto attempt = [&](uint32_t most, MakeSolver make, SolverKind kind) {
      finishesWithin(kSecondsEach, task.budget, [&](const Budget& slice) {
        finding = induct(task, known.lemmas(task.encoding), most, make, kind, slice);
      });
      return finding.has_value();
    };
    if (attempt(0, makeLightSolver, known.solver())) return std::move(*finding);
    for (const Reach reach : {Reach::Near, Reach::Far}) {
      bool grew = false;
      finishesWithin(kSecondsEach, task.budget, [&](const Budget& slice) { grew = known.guess(task, reach, slice); });
      if ((grew || reach == Reach::Near) && attempt(1, makeLightSolver, known.solver())) return std::move(*finding);
    }
    if (attempt(kDeepest, makeSolver, kind_)) return std::move(*finding);
    if (kind_ == SolverKind::Sat) throw Undecided("no proof by induction was found");
    return runIc3(task, known.lemmas(task.encoding), kind_);
  }

  Invariants invariants_;
};

}  // namespace

std::unique_ptr<Engine> makeInduction(const System& system, SolverKind kind) {
  return std::make_unique<Induction>(system, kind);
}

}  // namespace fsmcheck
