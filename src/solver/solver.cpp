#include "solver/solver.hpp"

#include <utility>
#include <vector>

#include "solver/backend/backends.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

/// Starts with the linear solver, and hands everything to Z3 when that is out of its depth.
class EscalatingSolver final : public Solver {
 public:
  explicit EscalatingSolver(const Budget& budget) : budget_(budget), solver_(makeLinearSolver(budget)) {}

  void add(Term condition) override {
    added_.push_back(condition);
    try {
      solver_->add(condition);
    } catch (const TooHard&) {
      escalate();
    }
  }

  bool check(std::span<const Term> assumptions, std::span<const Term> someOf) override {
    try {
      return solver_->check(assumptions, someOf);
    } catch (const TooHard&) {
      escalate();
      return solver_->check(assumptions, someOf);
    }
  }

  Number valueOfLeaf(Term leaf) override { return solver_->valueOfLeaf(leaf); }
  Number value(Term term) override { return solver_->value(term); }
  bool needed(Term assumption) override { return solver_->needed(assumption); }

 private:
  void escalate() {
    solver_ = makeZ3Solver(budget_);
    for (const Term condition : added_) solver_->add(condition);
  }

  const Budget& budget_;
  std::unique_ptr<Solver> solver_;
  std::vector<Term> added_;
};

}  // namespace

Number Solver::value(Term term) {
  if (term.op() == Op::Leaf) return valueOfLeaf(term);
  return evaluate(term, [&](Term leaf) { return valueOfLeaf(leaf); });
}

std::unique_ptr<Solver> makeSolver(SolverKind kind, const Budget& budget) {
  return kind == SolverKind::Smt ? makeZ3Solver(budget) : makeBitSolver(budget, Workload::FewHard);
}

std::unique_ptr<Solver> makeLightSolver(SolverKind kind, const Budget& budget) {
  if (kind == SolverKind::Sat) return makeBitSolver(budget, Workload::ManyEasy);
  return std::make_unique<EscalatingSolver>(budget);
}

}  // namespace fsmcheck
