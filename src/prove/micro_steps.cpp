// A relation has a layer for each firing that a step may need to settle, and proves nothing where that has no bound.
// This takes each firing for a step instead, so that one layer does. Latches carry what a goal asks of a whole step.
#include <utility>

#include "prove/engines.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

System withFiringsAsSteps(System system) {
  const Term unsettled = std::exchange(system.unsettled, system.terms->boolean(false));
  system.settlesWithin = 0;
  for (Action& action : system.actions) {
    const Term isDue = std::exchange(action.internal, false) ? unsettled : !unsettled;
    for (Part& part : action.parts) {
      for (Move& move : part.moves) move.guard = isDue && move.guard;
    }
  }
  return system;
}

/// Restates a step term for the last firing of the step.
class StepTerms {
 public:
  StepTerms(Term unsettled, std::vector<Latch>& latches) : unsettled_(unsettled), latches_(latches) {}

  /// Those that settle the start end no step.
  Term isLast() { return ofFirstFiring(unsettled_.store().boolean(true)) && !afterStep(unsettled_); }

  Term restate(Term term) {
    const auto replace = [&](Term part) {
      if (part.isConstant() || part.is(Role::After)) return part;
      if (part.is(Role::Takes) || part.is(Role::Output))
        return remember([&](Term earlier) { return part || (unsettled_ && earlier); });
      if (part.mentions(Role::After) || part.mentions(Role::Takes) || part.mentions(Role::Output)) return Term();
      if (part.sort() != Sort::Bool) throw Undecided("the goal compares numbers across a step");
      return ofFirstFiring(part);
    };
    return rewrite(term, term.store(), replace, done_);
  }

 private:
  Term ofFirstFiring(Term condition) {
    return remember([&](Term earlier) { return ite(unsettled_, earlier, condition); });
  }
  Term remember(absl::FunctionRef<Term(Term earlier)> soFar) {
    const Term next = soFar(unsettled_.store().leaf(Role::Latch, latches_.size()));
    latches_.push_back({false, next});
    return next;
  }

  const Term unsettled_;
  std::vector<Latch>& latches_;
  TermMap<Term> done_;
};

Goal onFirings(const Goal& goal, Term unsettled) {
  Goal restated = {.what = goal.what, .latches = goal.latches, .faults = goal.faults};
  auto& [state, step] = std::get<ReachGoal>(restated.what);
  state = state && !unsettled;
  if (step.isFalse() && goal.latches.empty()) return restated;
  StepTerms terms(unsettled, restated.latches);
  const Term isLast = terms.isLast();
  step = isLast && terms.restate(step);
  for (uint32_t i = 0; i < goal.latches.size(); ++i) {
    const Term next = ite(isLast, terms.restate(goal.latches[i].next), unsettled.store().leaf(Role::Latch, i));
    restated.latches[i].next = next;
  }
  return restated;
}

class OnMicroSteps final : public Engine {
 public:
  OnMicroSteps(const System& system, MakeEngine make)
      : system_(system), make_(std::move(make)), plain_(make_(system)) {}

  const char* name() const override { return plain_->name(); }

  /// A step that never settles is a fault that this would not see.
  bool suits(const Goal& goal) const override {
    return system_.settlesWithin > 1 && std::holds_alternative<ReachGoal>(goal.what) && !goal.bound &&
           (!goal.faults || system_.settlesWithin <= System::kMaxSettling) && plain_->suits(goal);
  }

  Outcome solve(const Goal& goal, const Budget& budget, Headway& /*headway*/) override {
    if (!inner_) inner_ = make_(firings_.emplace(withFiringsAsSteps(system_)));
    const Goal restated = onFirings(goal, system_.unsettled);
    if (!inner_->suits(restated)) throw Undecided("its micro-steps do not fit the solver");
    Headway inFirings;
    Outcome outcome = inner_->solve(restated, budget, inFirings);
    if (!outcome.witness) {
      outcome.method += ", on micro-steps";
      return outcome;
    }
    const std::optional<Execution> run = execute(system_, *outcome.witness);
    if (!run || (run->faults() && !goal.faults)) throw Undecided("a step on the way there never settles");
    return {std::move(outcome.witness)};
  }

 private:
  const System& system_;
  const MakeEngine make_;
  const std::unique_ptr<Engine> plain_;  // On the system as it is. It only tells what suits.
  std::optional<System> firings_;
  std::unique_ptr<Engine> inner_;
};

}  // namespace

std::unique_ptr<Engine> onMicroSteps(const System& system, MakeEngine make) {
  return std::make_unique<OnMicroSteps>(system, std::move(make));
}

}  // namespace fsmcheck
