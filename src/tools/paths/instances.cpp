// Several instances of one query. A random walk is tried first, and is steered back to an instance step by step where
// it strays. Once that finds nothing new, the engines are asked for a trace that differs from all those so far, which
// is slower but misses none.
#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "certify/witness.hpp"
#include "check/describe.hpp"
#include "check/goals.hpp"
#include "check/show.hpp"
#include "fsmcheck/paths.hpp"
#include "portfolio/portfolio.hpp"
#include "system/random_walk.hpp"
#include "system/stepper.hpp"
#include "tools/runs/shown.hpp"

namespace fsmcheck {
namespace {

/// Makes a goal compare its trace with others, by latches: one for each position and one for each other trace.
class Likeness {
 public:
  Likeness(const LoadedSpec& spec, Goal& goal, size_t longest)
      : spec_(spec), store_(*spec.system.terms), goal_(goal), shown_(shownSlots(spec.model)) {
    for (size_t i = 0; i <= longest; ++i)
      isAt_.push_back(addLatch(i == 0, i == 0 ? store_.boolean(false) : isAt_.back()));
  }

  void requireBeginning(const Execution& other) { require(agreesWith(other)); }
  void exclude(const Execution& other) { require(!(agreesWith(other) && isAt_[other.steps.size()])); }

 private:
  Term addLatch(bool initial, Term next) {
    goal_.latches.push_back({initial, next});
    return store_.leaf(Role::Latch, goal_.latches.size() - 1);
  }

  void require(Term atEnd) {
    Term& finish = std::get<TraceGoal>(goal_.what).finish;
    finish = finish && atEnd;
  }

  /// A state term: the two look the same for as long as both go on.
  Term agreesWith(const Execution& other) {
    const Term soFar = addLatch(true, {});
    std::vector<Term> states = {soFar}, steps;
    for (size_t i = 0; i <= other.steps.size(); ++i) {
      std::vector<Term> values;
      for (const uint32_t slot : shown_)
        values.push_back(equal(spec_.system.variables[slot].term, other.state(i)[slot]));
      states.push_back(implies(isAt_[i], store_.all(values)));
      if (i == other.steps.size()) break;
      const Step& step = other.steps[i];
      const Term isSame =
          isEvent(spec_, step.event, argumentsOf(spec_.system, step)) && givesExactly(spec_, step.outputs);
      steps.push_back(implies(isAt_[i], isSame));
    }
    goal_.latches.back().next = store_.all(states) && store_.all(steps);
    return store_.all(states);
  }

  const LoadedSpec& spec_;
  Terms& store_;
  Goal& goal_;
  const std::vector<uint32_t> shown_;
  std::vector<Term> isAt_;
};

class Finder {
 public:
  Finder(const LoadedSpec& spec, const model::Query& query, uint64_t seed, const SolveOptions& options)
      : spec_(spec),
        system_(spec.system),
        shown_(shownSlots(spec.model)),
        budget_(options),
        enabledness_(system_),
        portfolio_(system_, options),
        goal_(witnessGoal(system_, enabledness_, query)),
        random_(system_, seed) {}

  /// Nothing if there is no other. Throws Undecided.
  std::optional<Execution> next(bool atRandom) {
    constexpr int kTries = 3;
    for (int i = 0; atRandom && hasInstance_ && i < kTries; ++i) {
      budget_.check();
      if (std::optional<Execution> walked = wander(); walked && isNew(*walked)) return walked;
    }
    Goal goal = goal_;
    if (!found_.empty()) {
      Likeness likeness(spec_, goal, goal_.bound.value());
      for (const Execution& each : found_) likeness.exclude(each);
    }
    const Answer answer = portfolio_.solve(goal, budget_, "run");
    if (answer.verdict == Verdict::Unknown) throw Undecided(answer.method);
    if (answer.witness && atRandom && !std::exchange(hasInstance_, true)) return next(atRandom);
    if (answer.witness && isNew(*answer.witness)) return answer.witness;
    if (!std::get<TraceGoal>(goal_.what).exactLength || goal_.bound == 0 || enabledness_.ended().isFalse()) return {};
    goal_ = endingEarly(std::move(goal_), enabledness_);
    hasInstance_ = false;
    found_.clear();
    return next(atRandom);
  }

 private:
  bool isNew(const Execution& execution) {
    std::vector<std::vector<Number>> looks = {looksOf(system_, shown_, {.after = execution.start})};
    for (const Step& step : execution.steps) looks.push_back(looksOf(system_, shown_, step));
    if (!seen_.insert(std::move(looks)).second) return false;
    found_.push_back(execution);
    return true;
  }

  /// False if the trace ends. No step within the bound faults.
  bool addRandomStep(Execution& execution) {
    std::optional<Step> step = random_.step(execution.state(execution.steps.size()));
    if (step) execution.steps.push_back(std::move(*step));
    return step.has_value();
  }

  std::optional<Execution> wander() {
    constexpr size_t kMostCorrections = 32;
    const size_t length = goal_.bound.value();
    std::optional<Execution> instance;
    Execution beginning{random_.pick(initialStates(system_, Wide::Sample))};
    for (size_t position = 0; position <= std::min(length, kMostCorrections); ++position) {
      Execution walk = beginning;
      while (walk.steps.size() < length && addRandomStep(walk)) {
      }
      if (meets(goal_, walk)) return walk;
      Goal goal = goal_;
      Likeness(spec_, goal, position).requireBeginning(beginning);
      if (Answer answer = portfolio_.glance(goal, budget_); answer.witness) instance = std::move(answer.witness);
      if (!instance) instance = portfolio_.glance(goal_, budget_).witness;
      if (!instance || instance->steps.size() <= position) break;
      beginning = {instance->start,
                   {instance->steps.begin(), instance->steps.begin() + static_cast<ptrdiff_t>(position)}};
      addRandomStep(beginning);
    }
    return instance;
  }

  const LoadedSpec& spec_;
  const System& system_;
  const std::vector<uint32_t> shown_;
  const Budget budget_;
  Enabledness enabledness_;
  Portfolio portfolio_;
  Goal goal_;  // For the full length, then for traces that end.
  bool hasInstance_ = false;
  RandomWalk random_;
  std::vector<Execution> found_;
  absl::flat_hash_set<std::vector<std::vector<Number>>> seen_;
};

}  // namespace

std::vector<Result> findInstances(const Spec& spec, const Question& question, const InstanceOptions& wanted,
                                  const SolveOptions& options) {
  requireNoClocks(spec.loaded(), "a search for several witnesses");
  const model::Query query = queryOf(spec.loaded(), question);
  if (query.kind != QueryKind::Run) {
    throw InputError(fmt::format("'{}' is no 'run' query, so it has no instances to choose from", query.name),
                     "leave out --count and --seed");
  }
  requireNoClocks(spec.loaded(), "--count and --seed");
  // The usual answer also rules out a fault within the bound.
  Result result = spec.ask(question, options);
  if (result.verdict != Verdict::Found) return {result};
  const std::vector<StateExpression> shown = stateExpressions(spec.loaded(), question.show);
  std::vector<Result> results;
  try {
    Finder finder(spec.loaded(), query, wanted.seed.value_or(0), options);
    while (results.size() < wanted.count) {
      const std::optional<Execution> instance = finder.next(wanted.seed || !results.empty());
      if (!instance) break;
      result.trace = describe(spec.loaded(), *instance);
      result.trace->ends = instance->steps.size() < query.steps;
      for (const StateExpression& each : shown) result.trace->shown.push_back(each.along(*instance));
      results.push_back(result);
    }
  } catch (const Undecided& undecided) {
    result.verdict = Verdict::Unknown;
    result.ok = false;
    result.method = undecided.what();
    result.trace.reset();
    results.push_back(std::move(result));
  }
  return results;
}

}  // namespace fsmcheck
