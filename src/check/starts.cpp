#include "check/starts.hpp"

#include "base/diagnostics.hpp"
#include "lower/start_condition.hpp"
#include "portfolio/portfolio.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

/// Initial values that satisfy the condition, if there are some.
std::optional<State> startWhere(Term condition, const model::Model& model, const System& whole) {
  Terms& terms = *whole.terms;
  System system{.terms = whole.terms, .variables = whole.variables, .unsettled = terms.boolean(false)};
  restrictStarts(condition, model, system);
  if (!system.start.isNull() && system.start.isFalse()) return std::nullopt;
  constexpr double kMostSeconds = 60;
  const SolveOptions options{.timeoutSeconds = kMostSeconds};
  const Goal goal{.what = ReachGoal{terms.boolean(true), terms.boolean(false)}, .bound = 0};
  const Answer answer = Portfolio(system, options).solve(goal, Budget(options));
  if (answer.witness) return answer.witness->start;
  if (answer.verdict != Verdict::None)
    throw Undecided("no start was found that satisfies 'init', and none was ruled out");
  return std::nullopt;
}

}  // namespace

void requireStart(const model::Model& model, System& system) {
  Term earlier = model.terms->boolean(true);
  Place last;
  for (const model::StartCondition& each : model.startConditions) {
    for (const Hazard& hazard : each.condition.hazards) {
      const std::optional<State> start = startWhere(earlier && hazard.when, model, system);
      if (!start) continue;
      const Fault fault = faultOf(hazard, hazard.value.isNull() ? "" : evaluate(hazard.value, *start).toString());
      fail(fault.place, "'init' can fault: " + fault.message, "rule that out with 'and' before it");
    }
    earlier = earlier && each.condition.term;
    if (each.isWritten) last = each.place;
  }
  if (system.start.isNull()) return;
  if (const std::optional<State> start = startWhere(earlier, model, system)) {
    system.someStart = *start;
    return;
  }
  fail(last, "the spec has no start: no initial values satisfy 'init'",
       "'init' only chooses among the initial values; a variable that is declared with none may start at any");
}

}  // namespace fsmcheck
