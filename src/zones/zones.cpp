// Each search first lets a zone stand for all that it simulates. That may hide a value at which a step is no longer
// possible, so one that meets such values starts again with zones that stand only for their equals.
#include "zones/zones.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/tuning.hpp"
#include "system/waits.hpp"
#include "zones/paused_reach.hpp"
#include "zones/stranded.hpp"
#include "zones/unfolding.hpp"

namespace fsmcheck {
namespace zones {
namespace {

/// With no untimed solver, it goes depth first.
class Zones : public ZoneEngine {
 public:
  Zones(const System& system, UntimedSolver solveUntimed) : system_(system), solveUntimed_(std::move(solveUntimed)) {}

  bool suits(const Goal& goal) const override {
    return solveUntimed_ || (std::holds_alternative<ReachGoal>(goal.what) && !goal.bound && !followsWaits(goal));
  }
  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) override {
    return search(goal, budget, headway, solveUntimed_ ? UINT64_MAX : tuning::kDeepZoneSteps);
  }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    if (!skeleton_) skeleton_.emplace(system_);
    if (!maxima_) maxima_.emplace(*skeleton_);
    search::Effort effort{.budget = &budget, .steps = steps, .doubles = false};
    if (std::holds_alternative<TraceGoal>(goal.what)) return solveUnfolded(goal, effort, headway);

    Outcome outcome = solveReach(goal, solveUntimed_ ? Order::Wide : Order::Deep, effort, headway);
    if (!outcome.witness || outcome.shortest) return outcome;
    // A shortest witness is worth a little more.
    search::Effort spare{
        .budget = &budget, .steps = tuning::kShorteningZoneSteps + (steps - effort.steps) / 4, .doubles = false};
    try {
      return solveReach(goal, Order::ByDepth, spare, headway);
    } catch (const Undecided&) {
      return outcome;
    }
  }

 private:
  Watch watchOf(const Goal& goal, bool pauses) const {
    const std::vector<Term> ofStates = termsOf(goal, ReadAt::State);
    Watch watch{.ofStates = {{ofStates[0]}}, .ofSteps = termsOf(goal, ReadAt::Step)};
    const auto* stranded = std::get_if<StrandedGoal>(&goal.what);
    if (stranded) watch.ofSteps.insert(watch.ofSteps.begin(), system_.terms->boolean(false));
    if (stranded || (pauses && goal.stopwatch)) watch.ofStates.push_back({ofStates[1]});
    if (stranded ? stranded->orTimePasses : pauses && goal.stopwatch) watch.spare = Maxima();
    if (pauses) return watch;
    watch.ofSteps.resize(1);
    watch.latches = &goal.latches;
    watch.stopwatch = goal.stopwatch;
    return watch;
  }

  Outcome solveReach(const Goal& goal, Order order, search::Effort& effort, Headway& headway) {
    const bool pauses = followsWaits(goal);
    const auto* stranded = std::get_if<StrandedGoal>(&goal.what);
    for (Watch watch = watchOf(goal, pauses);; watch.bisimilar = true) {
      std::optional<Positions> positions;
      std::optional<Automaton> plain;
      Automaton& automaton = pauses ? positions.emplace(*skeleton_, *maxima_, goal, watch, effort).automaton()
                                    : plain.emplace(*skeleton_, *maxima_, watch, effort);
      absl::flat_hash_map<uint32_t, Federation> lost;
      if (stranded) lost = strandedValues(automaton, stranded->orTimePasses, effort);
      automaton.needsBisimulation |= !lost.empty();
      const auto where = [&](uint32_t location, const Zone& zone, const Residual& wanted) {
        if (!stranded) return automaton.where(location, zone, wanted);
        Federation found;
        if (!lost.contains(location)) return found;
        for (const Zone& part : automaton.where(location, zone, wanted)) {
          for (Zone& common : intersection(lost.at(location), part)) add(found, std::move(common));
        }
        return found;
      };
      const Quarry quarry{where, goal.faults, goal.bound, order, goal.isSymmetric};
      Headway trial;  // How far it has come is known only once it is clear that these zones will do.
      Headway& told = watch.bisimilar ? headway : trial;
      Outcome outcome =
          pauses ? reachWithPauses(*positions, goal, quarry, effort, told) : reach(automaton, quarry, effort, told);
      if (watch.bisimilar || !automaton.needsBisimulation) return outcome;
      outcome.shortest = false;
      if (outcome.witness && order != Order::ByDepth) return outcome;
    }
  }

  Outcome solveUnfolded(const Goal& goal, search::Effort& effort, Headway& headway) {
    for (Unfolding::Settings settings;;) {
      Unfolding unfolding(*skeleton_, *maxima_, goal, settings, effort);
      // A witness is looked for in each part that has been built, so that a short one does not wait for the whole.
      Outcome outcome;
      bool fits = true;
      for (uint64_t nodes = tuning::kFirstUnfoldedZones; !outcome.witness; nodes *= tuning::kUnfoldingGrowth) {
        fits = unfolding.grow(nodes, headway);
        if (!fits) break;
        const auto [system, untimedGoal] = unfolding.untimed();
        outcome = solveUntimed_(system, untimedGoal, *effort.budget);
        if (unfolding.isGrown()) break;
        outcome.shortest = false;
      }
      if (!fits) {
        settings = unfolding.needed();
        continue;
      }
      if (!outcome.witness)
        return withNoWitness(unfolding.automaton(), outcome.proved && unfolding.isWhole(), unfolding.size());
      if (outcome.witness->loop && !settings.ticks && !unfolding.letsTimeDiverge(*outcome.witness)) {
        settings.ticks = true;
        continue;
      }
      Path path = unfolding.original(*outcome.witness);
      const auto isStep = [&](const Firing& each) { return !each.isPause() && !system_.actions[each.action].internal; };
      const uint64_t steps = std::count_if(path.firings.begin(), path.firings.end(), isStep);
      if (steps > goal.bound.value_or(steps))
        throw Undecided(
            fmt::format("a loop of {} steps refutes it, and it is unknown whether one within the bound does", steps));
      return {std::move(path),
              outcome.shortest && unfolding.automaton().isExact() && !settings.pauses && !outcome.witness->loop};
    }
  }

  const System& system_;
  const UntimedSolver solveUntimed_;
  std::optional<Skeleton> skeleton_;
  std::optional<ClockMaxima> maxima_;
};

}  // namespace
}  // namespace zones

uint64_t countLocations(const System& system, const Budget& budget) {
  const zones::Skeleton skeleton(system);
  const zones::ClockMaxima maxima(skeleton);
  search::Effort effort{.budget = &budget, .doubles = false};
  zones::Automaton automaton(skeleton, maxima, {.ofSteps = {system.terms->boolean(false)}, .keepsEveryVariable = true},
                             effort);
  return zones::reachedLocations(automaton, effort).size();
}

std::unique_ptr<ZoneEngine> makeZoneEngine(const System& system, UntimedSolver solveUntimed) {
  return std::make_unique<zones::Zones>(system, std::move(solveUntimed));
}

std::unique_ptr<ZoneEngine> makeDeepZoneEngine(const System& system) { return makeZoneEngine(system, nullptr); }

}  // namespace fsmcheck
