#include "check/vacuity.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/plural.hpp"
#include "check/goals.hpp"
#include "check/premises.hpp"
#include "check/transients.hpp"
#include "model/atoms.hpp"
#include "model/deadline.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

/// For a side question that a pass does not wait for. If it stays open, a note says so.
constexpr double kSideQuestionSeconds = 3;

std::string oneLine(Place place) {
  std::string text(place.text());
  std::replace(text.begin(), text.end(), '\n', ' ');
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

void addNote(Result& result, Place place, std::string message, std::string hint = {}) {
  result.notes.push_back(diagnose(Diagnostic::Severity::Note, place, std::move(message), std::move(hint)));
}

void setVacuous(Result& result, Place place, std::string why) {
  result.vacuous = true;
  result.vacuity = diagnose(Diagnostic::Severity::Note, place, std::move(why));
}

/// Over endlessly many states, a run that goes on for ever need not be a lasso, and then no engine can show it.
bool mayHaveNoLasso(const System& system, const Goal& goal) {
  const auto* trace = std::get_if<TraceGoal>(&goal.what);
  const auto isEndless = [](const Variable& variable) { return !isFinite(variable.term) && !variable.term.isClock(); };
  return trace && trace->lassos && !goal.bound &&
         std::any_of(system.variables.begin(), system.variables.end(), isEndless);
}

}  // namespace

Goal Vacuity::goalOf(const Formula& met, const model::Query& query) {
  return counterexampleGoal(spec_.system, enabledness_, {.kind = Formula::Kind::Not, .operands = {met}}, query.steps);
}

std::vector<Goal> Vacuity::premiseGoals(const model::Query& query) {
  std::vector<Goal> goals;
  if (query.kind != QueryKind::Check) return goals;
  for (const WrittenPremise& premise : premisesOf(query.formula)) goals.push_back(goalOf(premise.met, query));
  return goals;
}

void Vacuity::judge(const model::Query& query, const Budget& budget, Result& result) {
  try {
    judgeTransients(query, Budget(&budget, kSideQuestionSeconds), result);
  } catch (const Undecided& stop) {
    addNote(result, query.formula.place,
            fmt::format("it is unknown whether this rests on a state that a step only passes through: {}", stop.what()),
            "'entered S' holds of a step that enters S, even if it leaves S again");
  }
  if (query.kind == QueryKind::Check && !result.expect && !result.vacuous) judgePremises(query, budget, result);
  if (query.kind == QueryKind::Check && !result.expect && !result.vacuous && spec_.system.timing)
    judgeTime(query, budget, result);
}

void Vacuity::judgeTime(const model::Query& query, const Budget& budget, Result& result) {
  if (!model::mentionsDeadline(query.formula)) {
    const Goal goal = counterexampleGoal(spec_.system, enabledness_, query.formula, std::nullopt);
    const auto* trace = std::get_if<TraceGoal>(&goal.what);
    if (!trace || !trace->lassos) return;
  }
  if (timeAlwaysPasses_) return;
  // No option of the user's picks another engine for this, since only zones can answer it.
  SolveOptions anyEngine = options_;
  anyEngine.engine = EngineChoice::Explicit;
  const Answer trap =
      Portfolio(spec_.system, anyEngine).solve(timeTrapGoal(spec_.system, query.steps), budget, query.name);
  if (trap.verdict == Verdict::Unknown)
    throw Undecided(fmt::format("it holds, but perhaps only because time stops: {}", trap.method));
  timeAlwaysPasses_ = trap.proved;
  if (!trap.witness) return;
  setVacuous(result, query.formula.place,
             fmt::format("time can stop: after {}, steps may go on for ever and time cannot; 'lint' shows how",
                         plural(trap.witness->length(), "step")));
}

bool Vacuity::hasWitness(const Goal& goal, const model::Query& query, const Budget& budget) {
  const Answer answer = portfolio_.solve(goal, budget, query.name);
  if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
  return answer.witness.has_value();
}

void Vacuity::judgeTransients(const model::Query& query, const Budget& budget, Result& result) {
  const model::Model& model = spec_.model;
  for (const Transient& each : transientsOf(spec_, query, portfolio_, options_, budget)) {
    const Goal resting{.what = ReachGoal{model::isIn(model, each.machine, each.state), model.terms->boolean(false)},
                       .bound = query.steps};
    const bool rests = hasWitness(resting, query, budget);
    const std::optional<model::Query> counted = countingPasses(spec_, query, each);
    const bool matters =
        counted ? hasWitness(witnessGoal(spec_.system, enabledness_, *counted), query, budget) : !rests;
    const std::string name = oneLine(each.place);
    const char* when = each.atStart ? "as the machine starts" : "within one step";
    const std::string hint = each.atStart ? "" : fmt::format("'entered {}' holds of such a step", name);
    if (matters && !rests && query.kind == QueryKind::Check && !result.expect && !result.vacuous) {
      setVacuous(result, each.place,
                 fmt::format("'{}' is entered and left {}, so it never holds{}{}", name, when,
                             hint.empty() ? "" : ", though ", hint));
    } else if (matters || !rests) {
      addNote(result, each.place,
              fmt::format("'{}' {} entered and left {}, which this does not see", name, rests ? "can be" : "is", when),
              hint);
    }
  }
}

void Vacuity::judgePremises(const model::Query& query, const Budget& budget, Result& result) {
  for (const WrittenPremise& premise : premisesOf(query.formula)) {
    const std::string text = oneLine(premise.place);
    bool mayStayOpen = false;
    try {
      const Goal goal = goalOf(premise.met, query);
      mayStayOpen = mayHaveNoLasso(spec_.system, goal);
      const Budget share(&budget, mayStayOpen ? std::optional(kSideQuestionSeconds) : std::nullopt);
      if (hasWitness(goal, query, share)) continue;
    } catch (const Undecided& stop) {
      if (!mayStayOpen)
        throw Undecided(fmt::format("it holds, but may be vacuous in its premise '{}': {}", text, stop.what()));
      addNote(result, premise.place, fmt::format("it is unknown whether any run meets the premise '{}'", text));
      continue;
    }
    return setVacuous(result, premise.place,
                      fmt::format("no {}run {}meets its premise '{}'{}", spec_.system.fairness.empty() ? "" : "fair ",
                                  query.steps ? "within the bound " : "", text,
                                  premise.isNested ? " together with those around it" : ""));
  }
}

}  // namespace fsmcheck
