#include "tools/lint/linter.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "check/describe.hpp"

namespace fsmcheck {
namespace {

void sortByPlace(std::vector<Finding>& findings) {
  const auto key = [](const Finding& each) {
    return std::tie(each.diagnostic.location.file, each.diagnostic.location.line);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return key(a) < key(b); });
}

}  // namespace

void Linter::report(std::string rule, const Probe::Wording& wording, std::string proof, const Execution* witness) {
  lint_.findings.push_back({std::move(rule),
                            diagnose(Diagnostic::Severity::Warning, wording.place, wording.message, wording.hint),
                            witness ? std::optional(describe(spec, *witness)) : std::nullopt, std::move(proof)});
}

void Linter::leaveOpen(std::string rule, Place place, const std::string& question, const std::string& why) {
  lint_.undecided.push_back({std::move(rule), diagnose(Diagnostic::Severity::Note, place,
                                                       fmt::format("it is unknown {}: {}", question, why))});
}

void Linter::findFault(const Budget& budget) {
  const Answer answer = survey.findFault(budget);
  if (answer.verdict == Verdict::Unknown)
    leaveOpen("fault", model.machines.front().place, "whether a step can fault", answer.method);
  if (!answer.witness) return;
  Trace trace = describe(spec, *answer.witness);
  Diagnostic diagnostic = trace.fault.value();
  lint_.findings.push_back({"fault", std::move(diagnostic), std::move(trace)});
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
  const auto isNeeded = [&](size_t i) { return !reported.contains(keyOf(all[asked[i]])); };
  survey.solve(goals, survey.budget(), isNeeded, [&](size_t i, const Answer& answer) {
    const Probe& probe = all[asked[i]];
    if (answer.verdict == Verdict::Unknown)
      excuses[asked[i]] = answer.method.empty() ? "no engine could tell" : answer.method;
    if (!answer.witness) return;
    reported.insert(keyOf(probe));
    report(probe.rule, probe.word(*answer.witness), {}, &*answer.witness);
  });
  for (size_t i = 0; i < all.size(); ++i) {
    if (!excuses[i].empty() && reported.insert(keyOf(all[i])).second)
      leaveOpen(all[i].rule, all[i].place, all[i].question, excuses[i]);
  }
}

Lint Linter::finish() {
  while (!probes_.empty()) answerProbes();
  sortByPlace(lint_.findings);
  sortByPlace(lint_.undecided);
  return std::move(lint_);
}

Lint lint(const Spec& spec, const SolveOptions& options) {
  auto linter = std::make_unique<Linter>(spec.loaded(), options);
  // A rule that cannot be decided leaves time for those after it.
  const auto share = [&] { return options.timeoutSeconds ? std::optional(*options.timeoutSeconds / 4) : std::nullopt; };
  linter->findFault(Budget(&linter->survey.budget(), share()));
  findUnused(*linter, Budget(&linter->survey.budget(), share()));
  findRuntimeTraps(*linter);
  findOverlaps(*linter);
  findStandstills(*linter);
  Lint found = linter->finish();
  if (linter->survey.hasRaced()) spec.loaded().reaper->discard(std::move(linter));
  return found;
}

}  // namespace fsmcheck
