// A bounded goal as one SMT-LIB problem.
#include <fmt/core.h>

#include "prove/engines.hpp"
#include "prove/symbolic_engine.hpp"
#include "solver/script.hpp"
#include "solver/unroller.hpp"

namespace fsmcheck {
namespace {

/// A trace may end at any position, so what is said of a step binds only if the trace goes that far.
class Trace final : public Assertions {
 public:
  void add(Term condition) override { pending_.push_back(condition); }

  /// Asserts what has been added: outright for the start, and after that under a new leaf, which it gives.
  Term commit(Terms& store) {
    const Term reaches = position_ == 0 ? store.boolean(true) : store.leaf(Role::Latch, position_);
    if (position_++ > 0) add(last_);
    for (const Term condition : std::exchange(pending_, {})) {
      for (const Term conjunct : split(Op::And, condition)) script.add(implies(reaches, conjunct));
    }
    return last_ = reaches;
  }

  Script script;

 private:
  std::vector<Term> pending_;
  uint32_t position_ = 0;
  Term last_;
};

/// Whether every step within the bound settles in the firings that the options allow.
bool allowsEnoughSettling(const System& system, const Goal& goal, const EncodingOptions& options,
                          const Budget& budget) {
  const Term never = system.terms->boolean(false);
  const Encoding encoding(system, {ReachGoal{never, never}}, options, budget);
  if (!encoding.mayStayUnsettled()) return true;
  const std::unique_ptr<Solver> solver = makeSolver(preferredSolver(system), budget);
  Unroller unroller(encoding.relation(), Origin::Start, *solver, budget);
  for (; unroller.depth() < *goal.bound; unroller.advance()) {
    if (solver->allows(unroller.now(encoding.relation().breaks))) return false;
  }
  return true;
}

}  // namespace

std::string toSmtLib(const System& system, const Goal& goal) {
  const Budget budget;
  EncodingOptions options = {layOut(system, goal, false)};
  while (!allowsEnoughSettling(system, goal, options, budget)) options.settling *= 2;
  const Encoding encoding(system, goal, options, budget);
  const Relation& relation = encoding.relation();

  Trace trace;
  Unroller unroller(relation, Origin::Start, trace, budget);
  Terms& store = unroller.now(relation.target).store();
  std::vector<Term> endings;
  for (;; unroller.advance()) {
    const Term reaches = trace.commit(store);
    const bool last = unroller.depth() == *goal.bound;
    if (last || !wantsExactLength(goal)) endings.push_back(reaches && unroller.now(relation.target));
    if (last) break;
    endings.push_back(reaches && unroller.now(relation.finalStep || relation.breaks));
  }
  trace.script.add(store.any(endings));
  const auto nameOf = [&](Term leaf) {
    return leaf.is(Role::Latch) ? fmt::format("trace.reaches@{}", leaf.index()) : unroller.nameOf(leaf);
  };
  return fmt::format(
      "; Satisfiable exactly if a witness of {} {} steps exists.\n"
      "; x@k is x at position k, and m=i says that m has its value or state number i.\n"
      "(set-logic ALL)\n{}",
      wantsExactLength(goal) ? "exactly" : "at most", *goal.bound, trace.script.text(nameOf));
}

}  // namespace fsmcheck
