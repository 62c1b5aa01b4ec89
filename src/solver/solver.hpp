// The one interface of every solver. The terms given to a solver come from one store and hold no Select or Enabled.
// Each leaf is an unknown within its range.
#pragma once

#include <memory>
#include <span>

#include "base/budget.hpp"
#include "term/linear.hpp"

namespace fsmcheck {

enum class SolverKind {
  Smt,  // Numbers are numbers.
  Sat,  // Numbers are bits, so every leaf must be a Bool or a bounded Int.
};

/// An Ite between two constants, such as counts one member of a family.
inline bool isIndicator(Term term) { return term.op() == Op::Ite && term[1].isConstant() && term[2].isConstant(); }

/// A value in a model is a real number, but not a rational one as the language's are.
struct Irrational : Undecided {
  Irrational() : Undecided("Z3's answer needs an irrational number") {}
};

/// Where constraints go: to a solver, or into text.
class Assertions {
 public:
  virtual ~Assertions() = default;

  virtual void add(Term condition) = 0;
  /// Names a value with a new leaf. What has been added must imply that the value lies in the leaf's range.
  virtual void define(Term leaf, Term value) { add(equal(leaf, value)); }
};

/// Any member throws Undecided once the solver's budget has stopped, and the solver is then of no more use.
class Solver : public Assertions {
 public:
  /// Whether all that was added can hold with every assumption and, unless there are none, with one of `someOf`.
  virtual bool check(std::span<const Term> assumptions, std::span<const Term> someOf) = 0;
  bool allows(Term condition) { return !condition.isFalse() && check({&condition, 1}, {}); }

  /// Straight after a check that succeeded: a value in the model. Each may throw Irrational.
  virtual Number valueOfLeaf(Term leaf) = 0;
  virtual Number value(Term term);
  bool holds(Term condition) { return value(condition).isTrue(); }
  /// Straight after a check that failed: whether this assumption is part of the reason.
  virtual bool needed(Term assumption) = 0;
};

/// Z3 or CaDiCaL. The budget must outlive it, and it stays on the thread that made it.
std::unique_ptr<Solver> makeSolver(SolverKind kind, const Budget& budget);

/// The same for many easy questions, as about one step. It starts Z3 only once the arithmetic proves hard.
std::unique_ptr<Solver> makeLightSolver(SolverKind kind, const Budget& budget);

}  // namespace fsmcheck
