#include "tools/cover/survey.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lower/chart/start_step.hpp"
#include "search/engines.hpp"
#include "system/stepper.hpp"
#include "term/walk.hpp"
#include "tools/cover/scout.hpp"

namespace fsmcheck {
namespace {

constexpr size_t kMostSharing = 512;  // Each goal of a shared search is tested on every step.

using Extent = search::StepGraph::Extent;

Extent extentFor(const SolveOptions& options, bool withPairs) {
  if (options.engine == EngineChoice::Smt || options.engine == EngineChoice::Sat) return Extent::Starts;
  return withPairs ? Extent::EveryState : Extent::EveryTransition;
}

}  // namespace

Survey::Survey(const LoadedSpec& spec, const SolveOptions& options, bool withPairs)
    : spec_(spec),
      options_(options),
      budget_(options),
      targets_(spec, withPairs),
      graph_(spec.system, targets_.observed(), extentFor(options, withPairs), budget_),
      portfolio_(spec.system, options),
      standings_(targets_.size()),
      methodOfGraph_(exhausted(graph_.network().nodes() - 1).method) {
  note(graph_.network());
}

void Survey::note(const search::Network& network) {
  for (const uint32_t target : network.marks.items()) standings_[target] = Standing::Reached;
}

bool Survey::note(const Path& path, const Execution& execution) {
  bool isNews = false;
  targets_.forEachReached(path, execution, [&](uint32_t target) {
    isNews |= std::exchange(standings_[target], Standing::Reached) != Standing::Reached;
  });
  return isNews;
}

std::vector<Path> Survey::notePassingStarts() {
  std::vector<Path> paths;
  const search::Lists& heads = graph_.network().heads;
  for (uint32_t edge = heads.begin(search::Network::kOrigin); edge < heads.end(search::Network::kOrigin); ++edge) {
    Path path = graph_.pathOf({edge});
    if (note(path, execute(spec_.system, path).value())) paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<Path> Survey::settle(std::span<const uint32_t> wanted, const Budget& budget) {
  const auto isState = [&](uint32_t target) {
    return target >= targets_.firstState() && target < targets_.firstPair();
  };
  if (std::any_of(wanted.begin(), wanted.end(), isState) && !std::exchange(hasNotedStates_, true))
    note(targets_.withStates(graph_));

  // What is written last tends to lie deepest, and the way there passes much of the rest.
  std::vector<uint32_t> open(wanted.rbegin(), wanted.rend());
  std::erase_if(open, [&](uint32_t target) { return standings_[target] != Standing::Open; });
  const auto mayBePassed = [&](uint32_t target) { return targets_.mayBePassedThrough(target); };
  std::vector<Path> paths =
      std::any_of(open.begin(), open.end(), mayBePassed) ? notePassingStarts() : std::vector<Path>();
  for (const uint32_t target : open) {
    if (graph_.isWhole() && !mayBePassed(target) && standings_[target] == Standing::Open)
      standings_[target] = Standing::Dead;
  }
  std::erase_if(open, [&](uint32_t target) { return standings_[target] != Standing::Open; });

  if (extentFor(options_, false) != Extent::Starts && !spec_.system.timing) scoutFor(open, budget, paths);

  std::vector<Goal> goals;
  goals.reserve(open.size());
  for (const uint32_t target : open) goals.push_back(targets_.goalOf(target));
  const auto isNeeded = [&](size_t i) { return standings_[open[i]] == Standing::Open; };
  solve(goals, budget, isNeeded, [&](size_t i, Answer answer) {
    if (answer.proved && !graph_.hasEveryStart() && targets_.mayComeBeforeStart(open[i])) {
      if (Answer atStart = solveAtStart(goals[i], budget); atStart.verdict != Verdict::None)
        answer = std::move(atStart);
    }
    if (answer.witness) {
      note(answer.path, *answer.witness);
      return paths.push_back(std::move(answer.path));
    }
    if (answer.proved) standings_[open[i]] = Standing::Dead;
    methods_[open[i]] = std::move(answer.method);
  });
  return paths;
}

void Survey::scoutFor(std::vector<uint32_t>& open, const Budget& budget, std::vector<Path>& paths) {
  std::vector<Term> steps;
  std::vector<uint32_t> sought;
  for (size_t i = 0; i < open.size() && sought.size() < kMostSharing && open[i] < targets_.firstPair(); ++i) {
    const auto [state, step] = std::get<ReachGoal>(targets_.goalOf(open[i]).what);
    steps.push_back(afterStep(state) || step);
    sought.push_back(open[i]);
  }
  if (steps.empty() || graph_.isWhole()) return;
  const auto isNeeded = [&](size_t i) { return standings_[sought[i]] == Standing::Open; };
  search::scout(spec_.system, steps, budget, isNeeded, [&](Path path) {
    if (note(path, execute(spec_.system, path).value())) paths.push_back(std::move(path));
  });
  std::erase_if(open, [&](uint32_t target) { return standings_[target] != Standing::Open; });
}

Answer Survey::solveAtStart(Goal goal, const Budget& budget) {
  if (!start_) startPortfolio_.emplace(start_.emplace(chart::startAsStep(spec_.system)), options_);
  std::get<ReachGoal>(goal.what).state = spec_.system.terms->boolean(false);
  goal.bound = 1;
  Answer answer = startPortfolio_->solve(goal, budget, spec_.path);
  if (answer.witness) {
    answer.path = chart::startOf(spec_.system, answer.path);
    answer.witness = execute(spec_.system, answer.path).value();
  }
  return answer;
}

const std::string& Survey::method(uint32_t target) const {
  const auto found = methods_.find(target);
  return found == methods_.end() ? methodOfGraph_ : found->second;
}

void Survey::solve(std::span<const Goal> goals, const Budget& budget, absl::FunctionRef<bool(size_t)> isNeeded,
                   absl::FunctionRef<void(size_t, Answer)> take) {
  constexpr double kFirstTurn = 1;
  constexpr double kGrowth = 4;
  std::vector<size_t> waiting(goals.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  for (double seconds = kFirstTurn; !waiting.empty(); seconds *= kGrowth) {
    const bool isAlone = waiting.size() == 1;
    for (const size_t i : std::exchange(waiting, {})) {
      if (seconds == kFirstTurn && !isAlone && i % kMostSharing == 0 && !budget.stopped())
        portfolio_.expect(goals.subspan(i, std::min(kMostSharing, goals.size() - i)));
      if (!isNeeded(i)) continue;
      if (const char* reason = budget.stopReason()) {
        take(i, {.method = reason});
        continue;
      }
      const Budget turn(&budget, isAlone ? std::nullopt : std::optional(seconds));
      Answer answer = portfolio_.solve(goals[i], turn, spec_.path);
      if (answer.verdict == Verdict::Unknown && turn.stopped()) {
        waiting.push_back(i);
      } else {
        take(i, std::move(answer));
      }
    }
  }
}

Answer Survey::solve(const Goal& goal, double seconds) {
  return portfolio_.solve(goal, Budget(&budget_, seconds), spec_.path);
}

Answer Survey::glance(const Goal& goal) { return portfolio_.glance(goal, budget_); }

Answer Survey::findFault(const Budget& budget) {
  if (const std::optional<Path> path = graph_.pathToFault()) {
    if (auto execution = execute(spec_.system, *path); execution && execution->faults())
      return {Verdict::Fault, std::move(execution), *path};
  } else if (graph_.isWhole() || !mayFault(spec_.system)) {
    return {.verdict = Verdict::None, .proved = true};
  }
  const Term never = spec_.system.terms->boolean(false);
  return portfolio_.solve({.what = ReachGoal{never, never}, .faults = true}, budget, spec_.path);
}

}  // namespace fsmcheck
