#include "prove/symbolic_engine.hpp"

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "prove/runaway.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

bool wantsLassos(const Goal& goal) {
  const auto* trace = std::get_if<TraceGoal>(&goal.what);
  return trace && trace->lassos;
}

}  // namespace

bool wantsExactLength(const Goal& goal) {
  const auto* trace = std::get_if<TraceGoal>(&goal.what);
  return trace && trace->exactLength;
}

void Task::clear(uint64_t steps) const {
  // A short lasso need not make a short run of laps.
  if (encoding.options().loops != Loops::Counted) headway.clear(static_cast<int64_t>(steps));
}

Outcome Task::boundedPass() const {
  return {.method = fmt::format("checked every trace of up to {} steps", *goal.bound)};
}

Outcome Task::proof(std::string method, std::vector<Lemma> lemmas, uint32_t depth, SolverKind solver) const {
  Certificate certificate = {encoding.shared(), std::move(lemmas), depth, solver, argument, argumentSolver};
  if (!argument.empty()) method += ", and no fair run can go on for ever";
  return {.proved = true,
          .method = std::move(method),
          .certificate = std::make_shared<Certificate>(std::move(certificate))};
}

Layout SymbolicEngine::firstLayout(const Goal& goal) const {
  return layOut(system_, goal, aim_ != Aim::Witnesses || !wantsLassos(goal));
}

bool SymbolicEngine::suits(const Goal& goal) const {
  if (std::holds_alternative<StrandedGoal>(goal.what) || (aim_ != Aim::Witnesses && wantsExactLength(goal)))
    return false;
  return kind_ == SolverKind::Smt || fitsBits(system_, firstLayout(goal));
}

Outcome SymbolicEngine::solve(const Goal& goal, const Budget& budget, Headway& headway) {
  EncodingOptions options = {firstLayout(goal)};
  const Loops encoded = hasFiniteStates(system_, options.layout) ? Loops::Closed : Loops::Counted;
  if (aim_ != Aim::Witnesses && wantsLassos(goal)) options.loops = aim_ == Aim::Arguments ? Loops::Endless : encoded;
  for (;;) {
    budget.check();
    Encoding encoding(system_, goal, options, budget);
    Finding finding = examine({goal, encoding, budget, headway});
    if (auto* outcome = std::get_if<Outcome>(&finding)) return std::move(*outcome);
    if (std::holds_alternative<MayBeEndless>(finding)) {
      options.loops = encoded;
      continue;
    }

    const Run& run = std::get<Run>(finding);
    const bool shortest = aim_ == Aim::Witnesses || std::ssize(run.inputs) <= headway.clearedSteps + 1;
    if (encoding.isUnsettled(run)) {
      const bool counts = goal.faults && run.inputs.size() <= goal.bound.value_or(UINT64_MAX);
      if (std::optional<Path> path = counts ? runAway(system_, encoding.decode(run)) : std::nullopt) {
        return {.witness = std::move(path), .shortest = shortest};
      }
      options.settling *= 2;
    } else if (encoding.onlyLaps(run)) {
      if ((options.laps *= 2) > tuning::kMostLaps) throw Undecided("an infinite trace may exist that is no lasso");
    } else if (Path path = encoding.decode(run); !path.loop || aim_ == Aim::Witnesses || execute(system_, path)) {
      return {.witness = std::move(path), .shortest = shortest};
    } else {
      // The loop does not close on what was sliced away.
      Layout whole = layOut(system_, goal, false);
      const bool finite = kind_ == SolverKind::Sat ? fitsBits(system_, whole) : hasFiniteStates(system_, whole);
      if (!finite || whole == options.layout) throw Undecided("an infinite trace exists, but may be no lasso");
      options.layout = std::move(whole);
    }
  }
}

}  // namespace fsmcheck
