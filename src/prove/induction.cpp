// k-induction (Sheeran, Singh and Stålmarck, 2000): nothing is bad in the first k steps, nor after k good ones from
// anywhere. Most properties fail that for want of a few plain facts, and pass at k = 0 or 1 once they are given them.
#include <cmath>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "base/work_slice.hpp"
#include "prove/engines.hpp"
#include "prove/ic3/ic3.hpp"
#include "prove/infer/invariants.hpp"
#include "prove/infer/promise_lemma.hpp"
#include "prove/stabilize.hpp"
#include "solver/unroller.hpp"

namespace fsmcheck {
namespace {

using MakeSolver = std::unique_ptr<Solver> (*)(SolverKind, const Budget&);

/// Lets the work go once it has had its processor time.
void runFor(double seconds, const Budget& budget, absl::FunctionRef<void(const Budget&)> work) {
  const WorkSlice slice(budget, seconds);
  try {
    work(slice.budget());
  } catch (const Undecided&) {
    if (budget.stopped() || !slice.budget().stopped()) throw;
  }
}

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
  Induction(const System& system, SolverKind kind)
      : SymbolicEngine(system, kind, Aim::Arguments), invariants_(system) {}

 private:
  Finding examine(const Task& task) override {
    Invariants::Set& known = invariants_.of(task.encoding.options(), task.budget);
    if (!task.relation().endless) return ruleOutEndings(task, known, {});
    Task argued = task;
    Lemma promised;
    const auto argues = [&] {
      runFor(tuning::kAttemptSeconds, task.budget, [&](const Budget& slice) {
        std::vector<Lemma> lemmas = known.lemmas(task.encoding);
        lemmas.push_back(promised = lemmaOfPromises(task, lemmas, known.solver(), slice));
        argued.argument = argueAgainstEndlessRuns(task.relation(), lemmas, known.solver(), slice);
      });
      return !argued.argument.empty();
    };
    if (!argues() && !(guesses(task, known, Reach::Far) && argues())) return MayBeEndless{};
    argued.argumentSolver = known.solver();
    return ruleOutEndings(argued, known, promised);
  }

  static bool guesses(const Task& task, Invariants::Set& known, Reach reach) {
    bool grew = false;
    runFor(tuning::kAttemptSeconds, task.budget, [&](const Budget& slice) { grew = known.guess(task, reach, slice); });
    return grew;
  }

  Finding ruleOutEndings(const Task& task, Invariants::Set& known, std::optional<Lemma> last) const {
    const auto lemmas = [&] {
      std::vector<Lemma> all = known.lemmas(task.encoding);
      if (last) all.push_back(*last);
      return all;
    };
    std::optional<Finding> finding;
    const auto attempt = [&](uint32_t most, MakeSolver make, SolverKind kind,
                             double seconds = tuning::kAttemptSeconds) {
      runFor(seconds, task.budget,
             [&](const Budget& slice) { finding = induct(task, lemmas(), most, make, kind, slice); });
      return finding.has_value();
    };
    const auto lightly = [&](uint32_t most) { return attempt(most, makeLightSolver, known.solver()); };
    if (lightly(0)) return std::move(*finding);
    guesses(task, known, Reach::Near);
    if (lightly(1) || (guesses(task, known, Reach::Far) && lightly(1))) return std::move(*finding);

    const SolverKind ic3Kind = kind_ == SolverKind::Smt ? kind_ : known.solver();
    if (ic3Kind == SolverKind::Sat && !last) {
      // With no sums and no argument to build on, IC3 would only repeat the work of its own engine.
      if (attempt(tuning::kFirstInductionDepth, makeSolver, kind_)) return std::move(*finding);
      throw Undecided("no proof by induction was found");
    }
    // Either may succeed where the other never does, so they take turns of growing length.
    Ic3 ic3(task, lemmas(), ic3Kind);
    for (double seconds = tuning::kFirstTurnOfIc3Seconds; !finding; seconds *= 2) {
      runFor(2 * seconds, task.budget, [&](const Budget& slice) { finding = ic3.run(slice); });
      if (!finding) attempt(tuning::kFirstInductionDepth * std::ceil(seconds), makeSolver, kind_, seconds);
    }
    return std::move(*finding);
  }

  Invariants invariants_;
};

}  // namespace

std::unique_ptr<Engine> makeInduction(const System& system, SolverKind kind) {
  return std::make_unique<Induction>(system, kind);
}

}  // namespace fsmcheck
