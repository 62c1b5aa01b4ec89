#include "query/cover/survey.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/explicit/outcomes.hpp"
#include "system/stepper.hpp"

namespace fsmcheck {
namespace {

using Extent = search::StepGraph::Extent;

Extent extentFor(const SolveOptions& options, bool withPairs) {
  if (options.engine == EngineChoice::Smt || options.engine == EngineChoice::Sat) return Extent::Starts;
  return withPairs ? Extent::EveryState : Extent::EveryTransition;
}

}  // namespace

Survey::Survey(const LoadedSpec& spec, const SolveOptions& options, bool withPairs)
    : spec_(spec),
      budget_(options),
      targets_(spec, withPairs),
      graph_(spec.system, targets_.observed(), extentFor(options, withPairs), budget_),
      portfolio_(spec.system, options),
      standings_(targets_.size()),
      methodOfGraph_(search::exhausted(graph_.network().nodes() - 1).method) {
  note(graph_.network());
}

void Survey::note(const search::Network& network) {
  for (const uint32_t target : network.marks.items()) standings_[target] = Standing::Reached;
}

std::vector<Path> Survey::settle(std::span<const uint32_t> wanted) {
  const auto isState = [&](uint32_t target) {
    return target >= targets_.firstState() && target < targets_.firstPair();
  };
  if (std::any_of(wanted.begin(), wanted.end(), isState) && !std::exchange(hasNotedStates_, true))
    note(targets_.withStates(graph_));

  // What is written last tends to lie deepest, and the way there passes much of the rest.
  std::vector<uint32_t> open(wanted.rbegin(), wanted.rend());
  std::erase_if(open, [&](uint32_t target) { return standings_[target] != Standing::Open; });
  if (graph_.isWhole()) {
    for (const uint32_t target : open) standings_[target] = Standing::Dead;
    return {};
  }

  // Each goal of a shared search is tested on every step, so only so many share one.
  constexpr size_t kMostAtOnce = 512;
  std::vector<Path> paths;
  for (size_t first = 0; first < open.size(); first += kMostAtOnce) {
    const std::span<const uint32_t> batch = std::span(open).subspan(first, std::min(kMostAtOnce, open.size() - first));
    std::vector<Goal> goals;
    for (const uint32_t target : batch) goals.push_back(targets_.goalOf(target));
    const auto take = [&](size_t i, Answer answer) {
      if (answer.witness) {
        targets_.forEachReached(answer.path, *answer.witness,
                                [&](uint32_t target) { standings_[target] = Standing::Reached; });
        return paths.push_back(std::move(answer.path));
      }
      if (answer.proved && !graph_.hasEveryStart() && targets_.mayComeBeforeStart(batch[i])) {
        answer = {.method = "no step gets there, but there are too many ways to start to try them all"};
      }
      if (answer.proved) standings_[batch[i]] = Standing::Dead;
      methods_[batch[i]] = std::move(answer.method);
    };
    takeTurns(
        goals, [&](size_t i) { return standings_[batch[i]] == Standing::Open; }, take);
  }
  return paths;
}

const std::string& Survey::method(uint32_t target) const {
  const auto found = methods_.find(target);
  return found == methods_.end() ? methodOfGraph_ : found->second;
}

void Survey::takeTurns(std::span<const Goal> goals, absl::FunctionRef<bool(size_t)> isNeeded,
                       absl::FunctionRef<void(size_t, Answer)> take) {
  constexpr double kFirstTurn = 1;
  constexpr double kGrowth = 4;
  if (goals.size() > 1 && !budget_.stopped()) portfolio_.expect(goals);
  std::vector<size_t> waiting(goals.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  for (double seconds = kFirstTurn; !waiting.empty(); seconds *= kGrowth) {
    const bool isAlone = waiting.size() == 1;
    for (const size_t i : std::exchange(waiting, {})) {
      if (!isNeeded(i)) continue;
      if (const char* reason = budget_.stopReason()) {
        take(i, {.method = reason});
        continue;
      }
      const Budget turn(&budget_, isAlone ? std::nullopt : std::optional(seconds));
      Answer answer = portfolio_.solve(goals[i], turn, spec_.path);
      if (answer.verdict == Verdict::Unknown && turn.stopped()) {
        waiting.push_back(i);
      } else {
        take(i, std::move(answer));
      }
    }
  }
}

std::vector<Answer> Survey::solve(std::span<const Goal> goals) {
  std::vector<Answer> answers(goals.size());
  takeTurns(
      goals, [](size_t) { return true; }, [&](size_t i, Answer answer) { answers[i] = std::move(answer); });
  return answers;
}

Answer Survey::solve(const Goal& goal, double seconds) {
  return portfolio_.solve(goal, Budget(&budget_, seconds), spec_.path);
}

Answer Survey::findFault() {
  if (const std::optional<Path> path = graph_.pathToFault()) {
    if (auto execution = execute(spec_.system, *path); execution && execution->faults())
      return {Verdict::Fault, std::move(execution), *path};
  } else if (graph_.isWhole()) {
    return {.verdict = Verdict::None, .proved = true};
  }
  const Term never = spec_.system.terms->boolean(false);
  const Goal goal{.what = ReachGoal{never, never}, .faults = true};
  return std::move(solve({&goal, 1})[0]);
}

}  // namespace fsmcheck
