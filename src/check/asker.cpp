#include "check/asker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/tuning.hpp"
#include "certify/witness.hpp"
#include "check/assumptions.hpp"
#include "check/describe.hpp"
#include "check/failure.hpp"
#include "check/show.hpp"
#include "check/tightest.hpp"
#include "lower/chart/doubt.hpp"
#include "model/deadline.hpp"
#include "system/firing.hpp"
#include "system/stepper.hpp"
#include "system/timing.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {

struct Asker::Inquiry {
  const model::Query& query;
  Budget budget;
  Goal goal;
  FormulaHazards hazards;
};

namespace {

uint64_t lengthOf(const Answer& answer) { return answer.witness->length(); }

/// A proof that also needs `other` is only as well checked as the weaker of the two.
void leanOn(Answer& answer, const Answer& other) {
  answer.proved &= other.proved;
  answer.proofCheck = std::min(answer.proofCheck, other.proofCheck);
  answer.certificate =
      answer.certificate.empty() || other.certificate.empty() ? "" : answer.certificate + other.certificate;
}

/// With no bound, a question about endlessly many states may have no answer, and a gate must not wait for ever.
SolveOptions limitsFor(const System& system, const model::Query& query, SolveOptions options) {
  constexpr double kUndecidableSeconds = 120;
  const auto isEndless = [](const Variable& variable) { return !isFinite(variable.term) && !variable.term.isClock(); };
  if (!options.timeoutSeconds && !query.steps &&
      std::any_of(system.variables.begin(), system.variables.end(), isEndless)) {
    options.timeoutSeconds = kUndecidableSeconds;
  }
  return options;
}

/// Whether some action is enabled with its default arguments. It lists no step, of which a broadcast has very many.
bool plainlyGoesOn(const System& system, const State& state) {
  for (Firing firing; firing.action < system.actions.size(); ++firing.action) {
    firing.moves.clear();
    for (const Part& part : system.actions[firing.action].parts) {
      const std::vector<uint32_t> moves = enabledMoves(part, state, firing);
      firing.moves.push_back(moves.empty() ? kNone : moves.front());
    }
    if (isEnabled(system, state, firing)) return true;
  }
  return false;
}

/// Which condition of a query faults at the end of a trace that `hazards.goal` led to.
Diagnostic conditionFault(const FormulaHazards& hazards, const Execution& execution) {
  const Observed observed(hazards.goal, execution);
  for (const Hazard& hazard : hazards.hazards) {
    if (hazard.when.mentionsStep() && execution.steps.empty()) continue;
    const size_t position = execution.steps.size() - (hazard.when.mentionsStep() ? 1 : 0);
    if (!observed.holds(hazard.when, position)) continue;
    const bool hasValue = !hazard.value.isNull() && !hazard.value.mentionsEnabled() &&
                          (position < execution.steps.size() || !hazard.value.mentionsStep());
    const Fault fault = faultOf(hazard, hasValue ? observed.value(hazard.value, position).toString() : "");
    return diagnose(Diagnostic::Severity::Error, fault.place, fault.message);
  }
  throw std::logic_error("a trace to a fault has none");
}

}  // namespace

Result unanswered(const LoadedSpec& spec, const model::Query& query, const Question& question) {
  Result result{query.name, question.formula ? Location() : query.place.location(), query.kind, query.steps,
                query.expect.value()};
  if (result.location.file.empty()) result.location.file = spec.path;
  return result;
}

Asker::Asker(const LoadedSpec& spec, const SolveOptions& options)
    : spec_(spec), options_(options), enabledness_(spec.system), portfolio_(spec.system, options) {}

void Asker::expect(std::span<const model::Query> queries) {
  std::vector<Goal> goals;
  for (const model::Query& query : queries) {
    if (query.comparison || model::mentionsDeadline(query.formula)) continue;
    try {
      if (query.kind != QueryKind::Run) goals.push_back(witnessGoal(spec_.system, enabledness_, query));
      for (Goal& premise : vacuity_.premiseGoals(query)) {
        if (std::holds_alternative<ReachGoal>(premise.what)) goals.push_back(std::move(premise));
      }
    } catch (const Undecided&) {
      continue;  // Asking it will say so.
    }
  }
  portfolio_.expect(goals);
}

Result Asker::ask(const model::Query& query, const Question& question) {
  if (!spec_.system.timing && model::mentionsDeadline(query.formula)) {
    if (!timed_) timed_ = std::make_unique<Asker>(*(timedSpec_ = trackingTime(spec_)), options_);
    return timed_->ask(query, question);
  }
  Result result = unanswered(spec_, query, question);
  const std::vector<StateExpression> shown = stateExpressions(spec_, question.show);
  Inquiry inquiry{query, Budget(limitsFor(spec_.system, query, options_))};
  Answer answer;
  try {
    answer = decideEach(inquiry);
  } catch (const Undecided& undecided) {
    answer = {.method = undecided.what()};
  }

  result.verdict = answer.verdict;
  result.proved = answer.proved && query.kind != QueryKind::Run;
  result.shortest = answer.shortest && (query.kind != QueryKind::Run || answer.verdict == Verdict::Fault);
  result.engine = std::move(answer.engine);
  result.method = std::move(answer.method);
  result.clearedSteps = answer.clearedSteps;
  result.certificate = std::move(answer.certificate);
  result.proofCheck = answer.proofCheck;
  if (const auto& witness = answer.witness) {
    result.trace = describe(spec_, *witness);
    addAssumptions(spec_, *witness, inquiry.goal, *result.trace);
    if (answer.verdict == Verdict::Fault && !witness->faults())
      result.trace->fault = conditionFault(inquiry.hazards, *witness);
    if (answer.verdict == Verdict::Found && !witness->loop)
      result.trace->ends = endsAt(advanced(spec_.system, witness->state(witness->steps.size()), witness->lastWait));
    if (answer.verdict == Verdict::Found && query.kind == QueryKind::Check) addFailure(query, *witness, *result.trace);
    for (const StateExpression& each : shown) result.trace->shown.push_back(each.along(*witness));
  }
  if (result.verdict == Verdict::None && !result.expect) {
    judgePass(inquiry, question, result);
  } else if (result.verdict == Verdict::None) {
    vacuity_.judge(query, inquiry.budget, result);
  }
  if (result.proved && options_.certificates && result.certificate.empty()) addCertificate(inquiry, result);
  measureDeadline(inquiry, question, result);
  result.ok =
      result.verdict == (result.expect ? Verdict::Found : Verdict::None) && (!result.vacuous || question.allowVacuous);
  result.seconds = inquiry.budget.secondsSpent();
  return result;
}

Answer Asker::decide(Inquiry& inquiry) {
  const model::Query& query = inquiry.query;
  inquiry.hazards = hazardsOf(spec_.system, enabledness_, claimOf(query));
  std::optional<Undecided> partial;
  try {
    inquiry.goal = witnessGoal(spec_.system, enabledness_, query);
  } catch (const Undecided& undecided) {
    // A prefix or a lasso may still refute it where the end of a trace cannot be stated.
    partial = undecided;
    Enabledness endless = enabledness_;
    endless.neverEnds = true;
    inquiry.goal = witnessGoal(spec_.system, endless, query);
  }
  Answer answer = query.kind == QueryKind::Run ? answerRun(inquiry) : answerSearch(inquiry);
  if (partial && !answer.witness) throw Undecided(*partial);
  if (partial) answer.shortest = false;
  return confirmPossibly(inquiry, std::move(answer));
}

Answer Asker::decideEach(Inquiry& inquiry) {
  if (!model::mentionsDeadline(inquiry.query.formula)) return decide(inquiry);
  std::optional<Answer> whole;
  bool proved = true;
  const std::vector<Formula> claims = model::splitDeadlines(inquiry.query.formula);
  for (const Formula& claim : claims) {
    model::Query query = inquiry.query;
    query.formula = claim;
    Inquiry part{query, Budget(&inquiry.budget)};
    Answer answer = decide(part);
    inquiry.goal = std::move(part.goal);
    inquiry.hazards = std::move(part.hazards);
    answer.shortest &= claims.size() == 1;
    if (answer.witness) return answer;
    proved &= answer.proved;
    if (!whole || whole->verdict == Verdict::None) whole = std::move(answer);
  }
  whole->proved = proved;
  if (claims.size() > 1) whole->clearedSteps.reset();
  return std::move(*whole);
}

void Asker::measureDeadline(const Inquiry& inquiry, const Question& question, Result& result) {
  const bool isMissed = result.verdict == Verdict::Found;
  if (!model::mentionsDeadline(inquiry.query.formula)) return;
  if (isMissed ? result.trace->ends && !question.tightest : result.verdict != Verdict::None || !question.tightest)
    return;
  std::vector<Formula> claims = model::splitDeadlines(inquiry.query.formula);
  if (!std::all_of(claims.begin(), claims.end(), model::mentionsDeadline)) return;
  // Nobody has asked by how much it is missed, so that may not take long.
  const double seconds = tuning::kOvershootSeconds + inquiry.budget.secondsSpent();
  const Budget share(&inquiry.budget, question.tightest ? std::nullopt : std::optional(seconds));
  addTightestBound(spec_, portfolio_, claims, share, result);
}

Answer Asker::findFault(Inquiry& inquiry, std::optional<uint64_t> bound) {
  Goal goal = inquiry.hazards.goal;
  goal.bound = bound;
  goal.faults = true;
  Answer answer = portfolio_.solve(goal, inquiry.budget, inquiry.query.name);
  if (answer.witness) answer.verdict = Verdict::Fault;
  return answer;
}

Answer Asker::answerRun(Inquiry& inquiry) {
  Answer answer = findFault(inquiry, inquiry.goal.bound);
  if (answer.verdict == Verdict::None) answer = portfolio_.solve(inquiry.goal, inquiry.budget, inquiry.query.name);
  if (answer.verdict == Verdict::None && inquiry.goal.bound > 0 && !enabledness_.ended().isFalse()) {
    answer = portfolio_.solve(endingEarly(inquiry.goal, enabledness_), inquiry.budget, inquiry.query.name);
  }
  answer.clearedSteps.reset();  // How far one of these searches came says nothing of the others.
  return answer;
}

Answer Asker::answerSearch(Inquiry& inquiry) {
  const bool isReach = inquiry.query.kind == QueryKind::Reach;
  const bool conditionMayFault = !inquiry.hazards.hazards.empty();
  const auto solve = [&](const Goal& goal) { return portfolio_.solve(goal, inquiry.budget, inquiry.query.name); };
  Answer answer = solve(inquiry.goal);
  if (answer.verdict == Verdict::None && conditionMayFault) {
    Answer fault = findFault(inquiry, inquiry.goal.bound);
    if (fault.verdict != Verdict::None) return fault;
    leanOn(answer, fault);
  }

  // The goal watches for faults of steps, and one of the condition may come sooner.
  if (answer.verdict == Verdict::Fault && conditionMayFault) {
    Answer sooner = findFault(inquiry, lengthOf(answer) - 1);
    answer.shortest &= sooner.verdict == Verdict::None;
    if (sooner.witness) answer = std::move(sooner);
  }

  // For a reach the shorter of a witness and a fault wins, and a tie goes to the fault. A check may give either, but
  // not a witness that leans on a condition that faulted.
  while (answer.witness && (isReach || conditionMayFault)) {
    Answer other;
    if (answer.verdict == Verdict::Found) {
      other = findFault(inquiry, lengthOf(answer));
    } else if (isReach && lengthOf(answer) > 0) {
      Goal nearer = inquiry.goal;
      nearer.faults = false;
      nearer.bound = lengthOf(answer) - 1;
      other = solve(nearer);
    } else {
      break;
    }
    if (other.verdict == Verdict::Unknown && answer.verdict == Verdict::Found) {
      return {.engine = other.engine,
              .method = fmt::format("a witness of {} steps exists, but a fault may come sooner: {}", lengthOf(answer),
                                    other.method)};
    }
    if (!other.witness) break;
    answer = std::move(other);
  }

  // With no bound, lassos are left out where a prefix must also exist, though one of them may be shorter.
  const auto* trace = std::get_if<TraceGoal>(&inquiry.goal.what);
  if (trace && !trace->lassos && answer.verdict == Verdict::Found && lengthOf(answer) > 0) {
    answer.shortest = false;
    if (!options_.shortest) return answer;
    model::Query bounded = inquiry.query;
    bounded.steps = lengthOf(answer);
    if (Answer shortest = solve(witnessGoal(spec_.system, enabledness_, bounded)); shortest.witness) return shortest;
  }
  return answer;
}

Answer Asker::confirmPossibly(Inquiry& inquiry, Answer answer) {
  if (!std::holds_alternative<StrandedGoal>(inquiry.goal.what) || spec_.model.freeChoices.empty()) return answer;
  if (answer.verdict != Verdict::Found && answer.verdict != Verdict::None) return answer;
  const chart::DoubtingSystem doubting(spec_.model, spec_.system, inquiry.goal);
  const Goal goal = answer.verdict == Verdict::Found ? doubting.surelyStranded() : doubting.perhapsStranded();
  Answer sure = Portfolio(doubting.system(), options_).solve(goal, inquiry.budget, inquiry.query.name);
  if (sure.verdict == Verdict::Unknown) return sure;
  if (sure.verdict != answer.verdict) throw Undecided("the answer may depend on a free choice; 'info' lists them");
  leanOn(answer, sure);
  answer.shortest = answer.shortest && sure.witness && lengthOf(sure) == lengthOf(answer);
  answer.witness = std::move(sure.witness);
  return answer;
}

void Asker::judgePass(Inquiry& inquiry, const Question& question, Result& result) {
  const model::Query& query = inquiry.query;
  const auto undecided = [&](std::string why) {
    result.verdict = Verdict::Unknown;
    result.proved = false;
    result.clearedSteps = query.steps;
    result.method = std::move(why);
  };
  try {
    if (question.requireProof && !result.proved && query.kind != QueryKind::Run) {
      model::Query unbounded = query;
      unbounded.steps.reset();
      Inquiry whole{unbounded, Budget(&inquiry.budget)};
      Answer answer = decideEach(whole);
      inquiry.goal = std::move(whole.goal);
      if (answer.witness)
        return undecided(fmt::format("there is no proof, for it fails in {} steps", lengthOf(answer)));
      if (!answer.proved) return undecided(answer.method);
      result.proved = true;
      result.engine = std::move(answer.engine);
      result.method = std::move(answer.method);
      result.certificate = std::move(answer.certificate);
      result.proofCheck = answer.proofCheck;
    }
    model::Query judged = query;
    if (question.requireProof && query.kind != QueryKind::Run) judged.steps.reset();
    vacuity_.judge(judged, inquiry.budget, result);
  } catch (const Undecided& stop) {
    if (!question.allowVacuous || (question.requireProof && !result.proved)) undecided(stop.what());
  }
}

void Asker::addCertificate(const Inquiry& inquiry, Result& result) {
  const Budget budget(&inquiry.budget, options_.timeoutSeconds.value_or(tuning::kCertificateSeconds));
  std::string text = portfolio_.certificateOf(inquiry.goal, budget, result.name);
  if (!text.empty() && !inquiry.hazards.hazards.empty()) {
    const std::string noFault = portfolio_.certificateOf(inquiry.hazards.goal, budget, result.name);
    text = noFault.empty() ? "" : text + noFault;
  }
  if (text.empty()) return;
  result.certificate = std::move(text);
  result.proofCheck = ProofCheck::Certificate;
}

/// It has a moment of its own, so that a verdict which comes just in time is explained too.
void Asker::addFailure(const model::Query& query, const Execution& witness, Trace& trace) {
  constexpr double kSeconds = 0.5;
  SolveOptions limits = options_;
  if (limits.timeoutSeconds) limits.timeoutSeconds = kSeconds;
  try {
    trace.failure = Budget(limits).enforce([&] { return failureOf(spec_, query, witness, trace.ends, enabledness_); });
  } catch (const Undecided&) {
    return;
  }
}

bool Asker::endsAt(const State& state) {
  try {
    if (spec_.system.timing) return timedStepsFrom(spec_.system, state).empty();
    if (plainlyGoesOn(spec_.system, state)) return false;
    return stepsFrom(spec_.system, state, Wide::Sample).empty() && evaluate(enabledness_.ended(), state).isTrue();
  } catch (const Undecided&) {
    return false;
  }
}

}  // namespace fsmcheck
