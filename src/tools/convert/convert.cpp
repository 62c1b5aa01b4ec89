#include "fsmcheck/convert.hpp"

#include <fmt/core.h>

#include "check/goals.hpp"
#include "prove/engines.hpp"
#include "syntax/printer.hpp"

namespace fsmcheck {
namespace {

constexpr uint64_t kMostSteps = 100'000;

/// Gives the goal latches that count its steps in binary. The result is whether they have come to its bound.
Term countToBound(Goal& goal, Terms& terms) {
  Term carry = terms.boolean(true), atBound = carry;
  for (uint64_t bits = goal.bound.value(); bits > 0; bits /= 2) {
    const Term bit = terms.leaf(Role::Latch, goal.latches.size());
    goal.latches.push_back({false, !equal(bit, carry)});
    carry = carry && bit;
    atBound = atBound && (bits % 2 == 1 ? bit : !bit);
  }
  return atBound;
}

/// The checker asks for a run's two kinds of instance in turn, the full length and a shorter one that ends. A script
/// has one answer, so it takes both at once.
void allowEndingEarly(Goal& goal, Terms& terms, Enabledness& enabledness) {
  if (enabledness.ended().isFalse()) return;
  const Term atBound = countToBound(goal, terms);
  auto& trace = std::get<TraceGoal>(goal.what);
  trace.exactLength = false;
  trace.finish = atBound || enabledness.ended();
}

}  // namespace

std::string toFsm(const Spec& spec) { return syntax::print(spec.loaded().tree); }

std::string toSmtLib(const Spec& spec, const Question& question) {
  requireNoClocks(spec.loaded(), "'convert' to SMT-LIB");
  const System& system = spec.loaded().system;
  const model::Query query = queryOf(spec.loaded(), question);
  if (query.comparison)
    throw InputError(fmt::format("'{}' is an equiv query, which has no constraints to write", query.name));
  Enabledness enabledness(system);
  Goal goal = witnessGoal(system, enabledness, query);
  if (std::holds_alternative<StrandedGoal>(goal.what)) {
    throw InputError(fmt::format("'{}' uses 'possibly', which no bounded constraints can state", query.name));
  }
  if (!query.steps || *query.steps > kMostSteps) {
    throw InputError(fmt::format("the constraints of '{}' need a bound of at most {} steps", query.name, kMostSteps),
                     "give one with --steps");
  }
  if (query.kind == QueryKind::Run) allowEndingEarly(goal, *system.terms, enabledness);
  std::string script = toSmtLib(system, goal);
  FormulaHazards faults = hazardsOf(system, enabledness, claimOf(query));
  if (query.kind == QueryKind::Run ? faults.hazards.empty() && !mayFault(system) : faults.hazards.empty())
    return script;
  faults.goal.bound = query.steps;
  faults.goal.faults = true;
  return script + "\n(reset)\n; Whether a step, or a condition of the query, can fault.\n" +
         toSmtLib(system, faults.goal);
}

}  // namespace fsmcheck
