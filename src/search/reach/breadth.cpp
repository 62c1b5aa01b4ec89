// Answers ReachGoals from breadth-first sweeps. Goals that can share a sweep do, and it resumes where it paused.
#include <list>

#include "base/tuning.hpp"
#include "search/engines.hpp"
#include "search/outcomes.hpp"
#include "search/reach/long_sweep.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck {
namespace {

using namespace search;

bool sameLatches(const std::vector<Latch>& a, const std::vector<Latch>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](const Latch& x, const Latch& y) { return x.initial == y.initial && x.next == y.next; });
}

std::vector<bool> wideVariables(const System& system) {
  constexpr uint64_t kWide = 256;
  std::vector<bool> wide;
  for (const Variable& variable : system.variables)
    wide.push_back(variable.term.sort() != Sort::Bool && !countValues(variable.term, kWide));
  return wide;
}

std::vector<bool> relevantAmong(std::vector<bool> variables, const System& system, std::span<const Term> observed) {
  if (std::find(variables.begin(), variables.end(), true) == variables.end()) return variables;
  const std::vector<bool> relevant = relevantVariables(system, observed);
  for (size_t i = 0; i < variables.size(); ++i) variables[i] = variables[i] && relevant[i];
  return variables;
}

/// About as many as take the time that reducing the space would.
uint64_t stepsOfShortSearch(const Space& space) {
  const uint64_t moves = std::min(countMoves(space.system), tuning::kMostSimplifiedMoves);
  return tuning::kStepsOfShortSearch / space.slowness() + tuning::kStepsForEachMove * moves;
}

/// Reads the answer to one goal from sweeps.
class Reading {
 public:
  Reading(const Goal& goal, const Watches& watches, Effort& effort, Headway& headway)
      : goal_(goal), effort_(effort), headway_(headway) {
    if (goal.faults) wanted_.push_back(watches.size());
    if (const uint32_t watch = watches.find(std::get<ReachGoal>(goal.what)); watch != kNone) wanted_.push_back(watch);
  }

  Outcome from(Sweep& sweep, bool& triedPastBound) {
    std::optional<Outcome> outcome;
    while (!(outcome = ofExact(sweep))) sweep.advance(effort_, wanted_, &headway_);
    if (outcome->witness || outcome->proved || std::exchange(triedPastBound, true)) return std::move(*outcome);
    Effort little{effort_.budget, kStepsPastBound};
    try {
      while (!sweep.isExhausted() && !sweep.exactThrough()) sweep.advance(little, {});
    } catch (const Undecided&) {
      return std::move(*outcome);
    }
    return isProvedBy(sweep) ? exhausted(sweep.states()) : std::move(*outcome);
  }

  /// Under a bound either sweep may answer first, so they grow side by side.
  Outcome from(LongSweep& sweeps) {
    while (true) {
      sweeps.review(goal_.faults, effort_);
      Sweep* next = &sweeps.exact();
      if (auto outcome = ofExact(*next)) return std::move(*outcome);
      if (Sweep* reduced = sweeps.reduced()) {
        if (isProvedBy(*reduced)) return exhausted(reduced->states());
        const uint32_t watch = nearestIn(*reduced);
        if (watch != kNone && isWithinBound(reduced->hit(watch)->length))
          return {reduced->pathTo(watch, *effort_.budget)};
        if (watch == kNone && !reduced->exactThrough() && (!goal_.bound || reduced->states() < next->states()))
          next = reduced;
      }
      sweeps.advance(*next, effort_, wanted_, &headway_);
    }
  }

 private:
  bool isWithinBound(uint64_t length) const { return length <= goal_.bound.value_or(length); }
  bool isProvedBy(const Sweep& sweep) const {
    return sweep.isExhausted() && !sweep.exactThrough() && nearestIn(sweep) == kNone;
  }

  /// The watch with the shortest hit, or kNone.
  uint32_t nearestIn(const Sweep& sweep) const {
    uint32_t best = kNone;
    for (const uint32_t watch : wanted_) {
      if (sweep.hit(watch) && (best == kNone || sweep.hit(watch)->length < sweep.hit(best)->length)) best = watch;
    }
    return best;
  }

  /// Nothing if the sweep must go on.
  std::optional<Outcome> ofExact(const Sweep& sweep) {
    if (isProvedBy(sweep)) return exhausted(sweep.states());
    const uint32_t watch = nearestIn(sweep);
    const int64_t length = watch == kNone ? 0 : static_cast<int64_t>(sweep.hit(watch)->length);
    int64_t cleared = watch == kNone ? static_cast<int64_t>(sweep.depth()) : length - 1;
    cleared = std::min(cleared, sweep.exactThrough().value_or(cleared));
    headway_.clear(cleared);
    headway_.states = std::max(headway_.states.load(), sweep.states());
    if (watch != kNone && isWithinBound(length))
      return Outcome{sweep.pathTo(watch, *effort_.budget), cleared + 1 == length};
    if (!isWithinBound(cleared + 1)) return searchedToBound();
    const uint64_t mostSampled = effort_.isUnlimited() ? tuning::kMostSampledStates : 1 << 9;
    const bool isSpent = sweep.isExhausted() || watch != kNone || !isWithinBound(sweep.depth() + 1);
    if (isSpent || (sweep.exactThrough() && sweep.states() > mostSampled)) throw Undecided(kSampled);
    return std::nullopt;
  }

  const Goal& goal_;
  Effort& effort_;
  Headway& headway_;
  std::vector<uint32_t> wanted_;  // Faults first, so that they win a tie.
};

class BreadthSearch : public SearchEngine {
 public:
  BreadthSearch(const System& system, Reducing reducing) : system_(system), reducing_(reducing) {}

  bool suits(const Goal& goal) const override { return std::holds_alternative<ReachGoal>(goal.what); }

  void expect(std::span<const Goal> goals) override {
    for (const Goal& goal : goals) {
      if (suits(goal)) groupOf(goal);
    }
  }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    Group& group = groupOf(goal);
    if (!group.watches) group.watches.emplace(system_, group.goals, View{.latches = goal.latches});
    const bool isLong = steps == UINT64_MAX;
    // The sweep as it is gives the shortest witness, and needs no time to prepare.
    if (!isLong || (reducing_ == Reducing::WhereWorthwhile && !group.sweeps)) {
      Effort effort{
          .budget = &budget, .steps = isLong ? stepsOfShortSearch(group.watches->space) : steps, .doubles = false};
      try {
        if (!group.sweep || !group.sweep->isIntact()) {
          headway.states = headway.waiting = 1;  // Starts that take long to list bode ill, as a wide frontier does.
          group.sweep.emplace(*group.watches, effort);
        }
        return Reading(goal, *group.watches, effort, headway).from(*group.sweep, group.triedPastBound);
      } catch (const Undecided&) {
        if (budget.stopped() || (!isLong && !group.sweeps)) throw;
      }
    }
    if (isLong) dropOtherSweeps(group);
    Effort effort{.budget = &budget, .steps = steps, .doubles = false};
    try {
      if (!group.sweeps || !group.sweeps->isIntact())
        group.sweeps.emplace(system_, LongSweep::Scope{group.goals, goal.latches, group.isSymmetric, false, reducing_},
                             budget);
      Outcome outcome = Reading(goal, *group.watches, effort, headway).from(*group.sweeps);
      if (outcome.witness) outcome.witness = group.sweeps->restore(std::move(*outcome.witness));
      return outcome;
    } catch (const Undecided&) {
      if (isLong && !budget.stopped()) group.sweeps.reset();  // Leave the memory to the other engines.
      throw;
    }
  }

 private:
  /// Goals that share a sweep.
  struct Group {
    std::vector<Latch> latches;
    std::vector<bool> wide;
    bool isSymmetric = false;
    std::vector<ReachGoal> goals;
    std::optional<Watches> watches;
    std::optional<Sweep> sweep;
    std::optional<LongSweep> sweeps;
    bool triedPastBound = false;
  };

  static bool isOnlyFaults(const ReachGoal& goal) { return goal.state.isFalse() && goal.step.isFalse(); }

  /// The wide variables that a goal depends on. One of those can make a space endless, so it must not be forced on
  /// others. Finding them reads every move, which is spared where every goal depends on them all.
  std::vector<bool> wideVariablesOf(const Goal& goal) {
    std::vector<bool> wide = wideVariables(system_);
    if (!needsEveryWide_) needsEveryWide_ = relevantAmong(wide, system_, {}) == wide;
    return *needsEveryWide_ ? wide : relevantAmong(std::move(wide), system_, termsOf(goal));
  }

  Group& groupOf(const Goal& goal) {
    const auto& reach = std::get<ReachGoal>(goal.what);
    const auto isSame = [&](const ReachGoal& other) { return other.state == reach.state && other.step == reach.step; };
    for (Group& group : groups_) {
      if (sameLatches(group.latches, goal.latches) && std::any_of(group.goals.begin(), group.goals.end(), isSame))
        return group;
    }
    std::vector<bool> wide = wideVariablesOf(goal);
    const bool isSymmetric =
        !system_.symmetries.empty() && goal.latches.empty() && (goal.isSymmetric || isOnlyFaults(reach));
    auto group = std::find_if(groups_.begin(), groups_.end(), [&](const Group& g) {
      return (!g.watches || isOnlyFaults(reach)) && g.isSymmetric == isSymmetric && g.wide == wide &&
             sameLatches(g.latches, goal.latches);
    });
    if (group == groups_.end()) {
      // Goals that nobody announced come and go, so only the latest are kept.
      constexpr size_t kMostGroups = 64;
      if (groups_.size() >= kMostGroups) groups_.pop_back();
      group = groups_.emplace(groups_.end());
      group->latches = goal.latches;
      group->wide = std::move(wide);
      group->isSymmetric = isSymmetric;
    }
    if (!isOnlyFaults(reach)) group->goals.push_back(reach);
    return *group;
  }

  void dropOtherSweeps(const Group& kept) {
    constexpr uint64_t kLarge = 1 << 20;
    for (Group& group : groups_) {
      if (&group != &kept && group.sweeps && group.sweeps->states() > kLarge) group.sweeps.reset();
    }
  }

  const System& system_;
  const Reducing reducing_;
  std::list<Group> groups_;
  std::optional<bool> needsEveryWide_;
};

}  // namespace

std::unique_ptr<SearchEngine> makeBreadthSearch(const System& system, Reducing reducing) {
  return std::make_unique<BreadthSearch>(system, reducing);
}

Census takeCensus(const System& system, const Budget& budget, std::span<const uint32_t> ignored) {
  Effort effort{.budget = &budget, .doubles = false};
  const auto censusOf = [&](Sweep& sweep) -> Census {
    if (sweep.exactThrough()) throw Undecided(kSampled);
    return {ignored.empty() ? sweep.states() : sweep.statesApartFrom(ignored, budget), sweep.depth() - 1};
  };
  const auto isOver = [](const Sweep& sweep) { return sweep.isExhausted() || sweep.exactThrough(); };
  {
    const Watches nothing(system, {}, {.slice = false});
    Sweep sweep(nothing, effort);
    const uint64_t most = stepsOfShortSearch(nothing.space);
    while (!isOver(sweep) && UINT64_MAX - effort.steps < most) sweep.advance(effort, {});
    if (isOver(sweep)) return censusOf(sweep);
  }
  LongSweep sweeps(system, {.countsStates = true}, budget);
  for (sweeps.review(false, effort); !isOver(sweeps.exact()); sweeps.review(false, effort))
    sweeps.advance(sweeps.exact(), effort, {});
  return censusOf(sweeps.exact());
}

}  // namespace fsmcheck
