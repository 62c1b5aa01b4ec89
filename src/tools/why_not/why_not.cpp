// The likeliest cause goes first: the bound, then the guards, then how the machine is put together.
#include "fsmcheck/why_not.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/diagnostics.hpp"
#include "base/plural.hpp"
#include "check/goals.hpp"
#include "model/deadline.hpp"
#include "portfolio/portfolio.hpp"
#include "system/timing.hpp"
#include "tools/cover/blame.hpp"
#include "tools/why_not/causes.hpp"
#include "tools/why_not/guard_core.hpp"

namespace fsmcheck {
namespace {

constexpr double kSeconds = 2;
constexpr double kSecondsForBound = 1;
constexpr double kSecondsForEachSearch = 0.5;

std::string stepsText(uint64_t count) { return plural(count, "step"); }

class Inquest {
 public:
  Inquest(const LoadedSpec& spec, model::Query query, const SolveOptions& options)
      : spec_(spec), query_(std::move(query)), options_(options), budget_(options) {}

  WhyNot hold() {
    try {
      if (!(query_.kind == QueryKind::Run ? blameLength() : blameBound())) blameSpec();
    } catch (const Undecided&) {
      // What has been found so far stands.
    }
    return std::move(why_);
  }

 private:
  void say(std::string message, Place place = {}) {
    why_.reasons.push_back(diagnose(Diagnostic::Severity::Note, place, std::move(message)));
  }

  /// With no bound, a run's goal is an instance of any length.
  Answer search(const System& system, std::optional<uint64_t> steps, double seconds, bool shortest = false) const {
    model::Query query = query_;
    query.steps = query.kind == QueryKind::Run ? steps.value_or(0) : steps;
    Enabledness enabledness(system);
    Goal goal = witnessGoal(system, enabledness, query);
    goal.faults = false;
    if (query.kind == QueryKind::Run && !steps) {
      std::get<TraceGoal>(goal.what).exactLength = false;
      goal.bound.reset();
    }
    SolveOptions options = options_;
    options.shortest = shortest;
    return Portfolio(system, options).solve(goal, Budget(&budget_, seconds), query_.name);
  }

  void succeedsAt(uint64_t steps, bool isLeast) {
    why_.steps = steps;
    say(fmt::format("a larger bound succeeds: {} {}", isLeast ? "the shortest trace has" : "there is a trace of",
                    stepsText(steps)));
  }

  bool blameBound() {
    if (!query_.steps) return false;
    const Answer answer = search(spec_.system, std::nullopt, kSecondsForBound, true);
    if (answer.witness) succeedsAt(answer.witness->length(), answer.shortest);
    if (answer.proved) query_.steps.reset();
    return answer.witness.has_value();
  }

  bool blameLength() {
    constexpr uint64_t kLongerTried = 8;
    const uint64_t asked = query_.steps.value();
    Answer instance = search(spec_.system, std::nullopt, kSecondsForBound, true);
    if (instance.proved) {
      say("there is no instance of any length");
      query_.steps.reset();
    }
    if (!instance.witness) return false;
    if (instance.witness->length() > asked) {
      succeedsAt(instance.witness->length(), instance.shortest);
      return true;
    }
    for (uint64_t steps = asked + 1; steps <= asked + kLongerTried && budget_.secondsSpent() < kSecondsForBound;
         ++steps) {
      if (!search(spec_.system, steps, kSecondsForEachSearch).witness) continue;
      succeedsAt(steps, false);
      return true;
    }
    for (uint64_t none = asked; instance.witness->length() + 1 < none;) {
      const uint64_t middle = (instance.witness->length() + none) / 2;
      Answer answer = search(spec_.system, middle, kSecondsForEachSearch);
      if (answer.verdict == Verdict::Unknown) return false;
      answer.witness ? void(instance = std::move(answer)) : void(none = middle);
    }
    blameFrontier(*instance.witness);
    return true;
  }

  /// There is no instance that is one step longer than this one.
  void blameFrontier(const Execution& instance) {
    constexpr size_t kMostListed = 6;
    const size_t length = instance.length();
    why_.steps = length;
    say(fmt::format("there is an instance of {}, but none of {}", stepsText(length), length + 1));
    std::set<uint32_t> next;
    for (const Step& step : timedStepsFrom(spec_.system, instance.state(instance.steps.size())))
      next.insert(step.transitions.begin(), step.transitions.end());
    if (next.empty() || next.size() > kMostListed) return;
    say("some step must follow it, and each of these breaks the formula:");
    for (const uint32_t index : next)
      say(transitionText(spec_.model, spec_.model.transitions[index]), spec_.model.transitions[index].place);
  }

  void blameSpec() {
    const model::Model& model = spec_.model;
    if (query_.formula.kind == Formula::Kind::StateAtom && query_.formula.atom.isFalse())
      return say("the condition is false for every value that the types and ranges allow");
    const auto core = guardCore(spec_, budget_, [&](const System& system) {
      return search(system, query_.steps, kSecondsForEachSearch).verdict;
    });
    if (!core || core->empty()) {
      for (Diagnostic& cause : causesOf(model, query_.formula)) why_.reasons.push_back(std::move(cause));
      return;
    }
    say(core->size() == 1 ? "this guard rules it out:" : "these guards together rule it out:");
    for (const uint32_t behaviour : *core) {
      const auto row = std::find_if(model.transitions.begin(), model.transitions.end(),
                                    [&](const model::Transition& each) { return each.behaviour == behaviour; });
      if (row != model.transitions.end()) say(transitionText(model, *row), model.behaviours[behaviour].guardPlace);
    }
  }

  const LoadedSpec& spec_;
  model::Query query_;
  const SolveOptions options_;
  const Budget budget_;
  WhyNot why_;
};

}  // namespace

WhyNot whyNot(const Spec& spec, const Question& question, const SolveOptions& options) {
  SolveOptions limited = options;
  limited.timeoutSeconds = std::min(kSeconds, options.timeoutSeconds.value_or(kSeconds));
  limited.certificates = false;
  model::Query query = queryOf(spec.loaded(), question);
  if (model::mentionsDeadline(query.formula)) return {};
  return Inquest(spec.loaded(), std::move(query), limited).hold();
}

}  // namespace fsmcheck
