#include "tools/lint/linter.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/assumptions.hpp"
#include "check/describe.hpp"
#include "check/trust.hpp"
#include "fsmcheck/formats.hpp"
#include "tools/cover/authored.hpp"
#include "tools/lint/comments.hpp"
#include "tools/lint/dialect.hpp"
#include "tools/lint/taint.hpp"

namespace fsmcheck {
namespace {

void sortByPlace(std::vector<Finding>& findings) {
  const auto key = [](const Finding& each) {
    return std::tie(each.diagnostic.location.file, each.diagnostic.location.line);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
}

Place placeOr(Place place, const model::Model& model) { return place.source ? place : model.machines.front().place; }

/// A trace also lists the free choices that only give it the values shown.
void dropAssumptions(Trace& trace) {
  trace.assumptions.clear();
  for (TraceStep& step : trace.steps) step.assumptions.clear();
}

}  // namespace

void Linter::report(Finding finding) {
  if (!wants(finding.rule)) return;
  if (finding.subject.empty()) finding.subject = finding.diagnostic.message;
  if (finding.trace) dropAddedColumns(model, *finding.trace);
  // Real code goes on where the model of it faults, and a proof says nothing of those runs.
  const auto isFault = [](const Finding& each) { return each.rule == "fault"; };
  if (!finding.proof.empty() && spec.origin.xstate && std::ranges::any_of(lint_.findings, isFault))
    finding.sure = false;
  finding.fails = finding.sure;
  finding.diagnostic.rule.clear();
  lint_.findings.push_back(std::move(finding));
}

void Linter::report(std::string rule, const Probe::Wording& wording, std::string proof, std::optional<Trace> trace,
                    bool sure) {
  report({.rule = std::move(rule),
          .diagnostic =
              diagnose(Diagnostic::Severity::Warning, placeOr(wording.place, model), wording.message, wording.hint),
          .trace = std::move(trace),
          .proof = std::move(proof),
          .sure = sure,
          .subject = wording.subject});
}

void Linter::leaveOpen(std::string rule, Place place, const std::string& question, const std::string& why) {
  if (!wants(rule)) return;
  const std::string message = fmt::format("it is unknown {}: {}", question, why);
  lint_.undecided.push_back({std::move(rule), diagnose(Diagnostic::Severity::Note, placeOr(place, model), message)});
}

void Linter::add(Probe probe) {
  if (wants(probe.rule)) probes_.push_back(std::move(probe));
}

void Linter::findFault(const Budget& budget) {
  if (!wants("fault")) return;
  const Answer answer = survey.findFault(budget);
  if (answer.verdict == Verdict::Unknown)
    leaveOpen("fault", model.machines.front().place, "whether a step can fault", answer.method);
  if (!answer.witness) return;
  Trace trace = describe(spec, *answer.witness);
  const Diagnostic diagnostic = trace.fault.value();
  const bool sure = model.freeChoices.empty() || !Taint(spec, *answer.witness).decides({});
  if (sure) dropAssumptions(trace);
  report({.rule = "fault",
          .diagnostic = diagnostic,
          .trace = std::move(trace),
          .sure = sure,
          .subject = std::string(absl::StripAsciiWhitespace(diagnostic.sourceLine))});
}

Answer Linter::solve(const chart::DoubtingSystem& doubting, const Goal& goal) {
  constexpr double kShare = 0.125;
  const Budget budget(&survey.budget(),
                      options_.timeoutSeconds ? std::optional(*options_.timeoutSeconds * kShare) : std::nullopt);
  Portfolio portfolio(doubting.system(), options_);
  const bool isCode = dialectOf(model.machines.front()) != Dialect::Spec && !isNative(spec.path);
  return isCode ? portfolio.glance(goal, survey.budget()) : portfolio.solve(goal, budget, spec.path);
}

Goal Linter::unexplained(Goal goal) const {
  if (explainingStep.isFalse()) return goal;
  const Term latch = model.terms->leaf(Role::Latch, goal.latches.size());
  goal.latches.push_back({false, latch || explainingStep});
  auto* stranded = std::get_if<StrandedGoal>(&goal.what);
  Term& condition = stranded ? stranded->premise : std::get<ReachGoal>(goal.what).state;
  condition = condition && !latch;
  return goal;
}

/// Where a free choice matters to the witness, another may do without.
void Linter::reportWitness(const Probe& probe, const Goal& goal, Execution witness) {
  const bool isStranded = std::holds_alternative<StrandedGoal>(goal.what);
  bool leans = false;
  if (!model.freeChoices.empty()) {
    const Taint taint(spec, witness);
    leans = taint.decides(goal) ||
            (isStranded && taint.lingers(goal) && !(probe.isStrandedByShape && probe.isStrandedByShape(witness)));
  }
  if (leans && probe.sure && !spec.system.timing && !std::holds_alternative<TraceGoal>(goal.what)) {
    const chart::DoubtingSystem doubting(model, spec.system, goal);
    Answer sure = solve(doubting, isStranded ? doubting.surelyStranded() : doubting.surelyReached());
    if (sure.witness) witness = std::move(*sure.witness);
    leans = !sure.witness;
  }
  Trace trace = describe(spec, witness);
  leans ? addAssumptions(spec, witness, goal, trace) : dropAssumptions(trace);
  // What an invocation gives back is up to code that was not translated.
  const auto takesOutput = [&](const Step& step) {
    if (step.event == kNone) return false;
    const model::Event& event = model.events[step.event];
    return (event.name.starts_with("done.") || event.name.starts_with("error.")) && !event.parameters.empty();
  };
  leans |= probe.rule == "uncaught-throw" && std::ranges::any_of(witness.steps, takesOutput);
  report(probe.rule, probe.word(witness), {}, std::move(trace), probe.sure && !leans);
}

bool Linter::onlyListens(uint32_t machine) const {
  for (const Action& action : spec.system.actions) {
    for (const Part& part : action.parts) {
      if (part.machine == machine && !part.listens && !action.internal) return false;
    }
  }
  return !model.machines[machine].listens.empty();
}

void Linter::answerProbes() {
  using Key = std::tuple<std::string, Written, Written>;
  const auto keyOf = [](const Probe& probe) {
    return Key{probe.rule, writtenAt(probe.place), writtenAt(probe.otherPlace)};
  };
  std::vector<Probe> all = std::exchange(probes_, {});
  std::vector<std::string> excuses(all.size());
  std::vector<Goal> goals;
  std::vector<size_t> asked;
  for (size_t i = 0; i < all.size(); ++i) {
    try {
      goals.push_back(all[i].goal());
      asked.push_back(i);
    } catch (const Undecided& undecided) {
      excuses[i] = undecided.what();
    }
  }
  std::set<Key> reported;
  const auto take = [&](size_t i, const Answer& answer) {
    const Probe& probe = all[asked[i]];
    if (answer.verdict == Verdict::Unknown)
      excuses[asked[i]] = answer.method.empty() ? "no engine could tell" : answer.method;
    if (answer.verdict == Verdict::None && probe.otherwise) probe.otherwise(goals[i]);
    if (!answer.witness) return;
    reported.insert(keyOf(probe));
    reportWitness(probe, goals[i], *answer.witness);
  };
  for (size_t i = 0; i < goals.size(); ++i) {
    if (!all[asked[i]].instead) continue;
    const Answer answer = survey.glance(goals[i]);
    answer.verdict == Verdict::Unknown ? all[asked[i]].instead() : take(i, answer);
  }
  survey.solve(
      goals, survey.budget(),
      [&](size_t i) { return !all[asked[i]].instead && !reported.contains(keyOf(all[asked[i]])); }, take);
  for (size_t i = 0; i < all.size(); ++i) {
    if (!excuses[i].empty() && reported.insert(keyOf(all[i])).second)
      leaveOpen(all[i].rule, all[i].place, all[i].question, excuses[i]);
  }
}

Lint Linter::finish() {
  while (!probes_.empty()) answerProbes();
  dropSilenced(*spec.sources, lint_);
  sortByPlace(lint_.findings);
  sortByPlace(lint_.undecided);
  lint_.assumptions = everyAssumption(spec);
  return std::move(lint_);
}

Lint lint(const Spec& spec, const SolveOptions& options, const std::set<std::string>& skippedRules) {
  auto linter = std::make_unique<Linter>(spec.loaded(), options, skippedRules);
  // A rule that cannot be decided leaves time for those after it.
  const auto share = [&] { return options.timeoutSeconds ? std::optional(*options.timeoutSeconds / 4) : std::nullopt; };
  findRemarks(*linter);
  linter->findFault(Budget(&linter->survey.budget(), share()));
  findUnused(*linter, Budget(&linter->survey.budget(), share()));
  findTimeStops(*linter);
  findRuntimeTraps(*linter);
  findOverlaps(*linter);
  findStuckMessages(*linter);
  findStandstills(*linter);
  Lint found = linter->finish();
  if (linter->survey.hasRaced()) spec.loaded().reaper->discard(std::move(linter));
  return found;
}

}  // namespace fsmcheck
