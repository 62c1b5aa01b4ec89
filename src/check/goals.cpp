#include "check/goals.hpp"

#include <fmt/core.h>

#include "base/diagnostics.hpp"

namespace fsmcheck {
namespace {

constexpr uint64_t kDefaultRunSteps = 10;
constexpr uint64_t kMostRunSteps = 1'000'000;

model::Query declared(const LoadedSpec& spec, const std::string& name) {
  std::vector<std::string> names;
  for (const model::Query& query : spec.model.queries) {
    if (query.name == name) return query;
    names.push_back(query.name);
  }
  if (name == "trace") return {.name = name, .formula = {.atom = spec.model.terms->boolean(true)}};
  throw InputError(fmt::format("{} has no query '{}'", spec.path, name), suggest(name, names));
}

}  // namespace

model::Query queryOf(const LoadedSpec& spec, const Question& question) {
  model::Query query =
      question.formula ? spec.compile(*question.formula, question.kind) : declared(spec, question.name);
  if (question.formula) query.name = question.name.empty() ? *question.formula : question.name;
  if (question.steps) query.steps = question.steps;
  if (question.expect) query.expect = question.expect;
  if (!query.expect) query.expect = query.kind == QueryKind::Run || query.kind == QueryKind::Reach;
  if (query.kind == QueryKind::Run && !query.steps) query.steps = kDefaultRunSteps;
  if (query.kind == QueryKind::Run && *query.steps > kMostRunSteps) {
    fail(question.steps ? Place() : query.place, fmt::format("a run may have at most {} steps", kMostRunSteps));
  }
  return query;
}

Formula claimOf(const model::Query& query) {
  return query.kind == QueryKind::Reach ? never(query.formula) : query.formula;
}

Goal witnessGoal(const System& system, Enabledness& enabledness, const model::Query& query) {
  if (query.kind == QueryKind::Run) return instanceGoal(system, enabledness, query.formula, query.steps.value());
  Goal goal = counterexampleGoal(system, enabledness, claimOf(query), query.steps);
  goal.faults = true;
  // A whole formula is symmetric, though a promise or a latch may be about one value.
  goal.isSymmetric = std::holds_alternative<ReachGoal>(goal.what) && goal.latches.empty();
  return goal;
}

Goal endingEarly(Goal fullLength, Enabledness& enabledness) {
  auto& trace = std::get<TraceGoal>(fullLength.what);
  trace.exactLength = false;
  trace.finish = enabledness.ended();
  fullLength.bound = fullLength.bound.value() - 1;
  return fullLength;
}

}  // namespace fsmcheck
