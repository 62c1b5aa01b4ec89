// Answers ReachGoals from breadth-first sweeps. Goals that can share a sweep do, and it resumes where it paused.
#include <list>

#include "search/engines.hpp"
#include "search/outcomes.hpp"
#include "search/reach/sweep.hpp"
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

class BreadthSearch : public SearchEngine {
 public:
  explicit BreadthSearch(const System& system) : system_(system) {}

  bool suits(const Goal& goal) const override { return std::holds_alternative<ReachGoal>(goal.what); }

  void expect(std::span<const Goal> goals) override {
    for (const Goal& goal : goals) {
      if (suits(goal)) groupOf(goal);
    }
  }

  Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) override {
    Group& group = groupOf(goal);
    if (!group.watches) group.watches.emplace(system_, group.goals, View{.latches = goal.latches});
    if (steps == UINT64_MAX) dropOtherSweeps(group);
    Effort effort{.budget = &budget, .steps = steps, .doubles = false};
    try {
      return answer(group, goal, effort, headway);
    } catch (const Undecided&) {
      if (steps == UINT64_MAX && !budget.stopped()) group.sweep.reset();  // Leave the memory to the other engines.
      throw;
    }
  }

 private:
  /// Goals that share a sweep.
  struct Group {
    std::vector<Latch> latches;
    std::vector<bool> wide;
    std::vector<ReachGoal> goals;
    std::optional<Watches> watches;
    std::optional<Sweep> sweep;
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
    auto group = std::find_if(groups_.begin(), groups_.end(), [&](const Group& g) {
      return (!g.watches || isOnlyFaults(reach)) && g.wide == wide && sameLatches(g.latches, goal.latches);
    });
    if (group == groups_.end()) {
      // Goals that nobody announced come and go, so only the latest are kept.
      constexpr size_t kMostGroups = 64;
      if (groups_.size() >= kMostGroups) groups_.pop_back();
      group = groups_.emplace(groups_.end());
      group->latches = goal.latches;
      group->wide = std::move(wide);
    }
    if (!isOnlyFaults(reach)) group->goals.push_back(reach);
    return *group;
  }

  void dropOtherSweeps(const Group& kept) {
    constexpr uint64_t kLarge = 1 << 20;
    for (Group& group : groups_) {
      if (&group != &kept && group.sweep && group.sweep->states() > kLarge) group.sweep.reset();
    }
  }

  static Outcome answer(Group& group, const Goal& goal, Effort& effort, Headway& headway) {
    if (!group.sweep || !group.sweep->isIntact()) group.sweep.emplace(*group.watches, effort);
    Sweep& sweep = *group.sweep;
    std::vector<uint32_t> wanted;  // Faults first, so that they win a tie.
    if (goal.faults) wanted.push_back(sweep.faults());
    if (const uint32_t watch = group.watches->find(std::get<ReachGoal>(goal.what)); watch != kNone)
      wanted.push_back(watch);
    const auto lengthOf = [&](uint32_t watch) {
      return watch != kNone && sweep.hit(watch) ? sweep.hit(watch)->length : UINT64_MAX;
    };
    const auto nearest = [&] {
      const auto best = std::min_element(wanted.begin(), wanted.end(),
                                         [&](uint32_t a, uint32_t b) { return lengthOf(a) < lengthOf(b); });
      return best != wanted.end() && sweep.hit(*best) ? *best : kNone;
    };
    const auto isProved = [&] { return sweep.isExhausted() && !sweep.exactThrough() && nearest() == kNone; };

    while (!isProved()) {
      const uint32_t watch = nearest();
      const uint64_t length = lengthOf(watch);
      auto cleared = watch == kNone ? static_cast<int64_t>(sweep.depth()) : static_cast<int64_t>(length) - 1;
      cleared = std::min(cleared, sweep.exactThrough().value_or(cleared));
      headway.clear(cleared);
      headway.states = sweep.states();
      if (watch != kNone && length <= goal.bound.value_or(length)) {
        return {sweep.pathTo(watch, *effort.budget), cleared + 1 == static_cast<int64_t>(length)};
      }
      if (goal.bound && cleared >= 0 && static_cast<uint64_t>(cleared) >= *goal.bound) {
        if (!std::exchange(group.triedPastBound, true)) goOnALittle(sweep, *effort.budget);
        if (!isProved()) return searchedToBound();
        break;
      }
      const uint64_t mostSampledStates = effort.isUnlimited() ? 1 << 20 : 1 << 9;
      const bool isSpent = sweep.isExhausted() || watch != kNone || sweep.depth() >= goal.bound.value_or(UINT64_MAX);
      if (isSpent || (sweep.exactThrough() && sweep.states() > mostSampledStates)) throw Undecided(kSampled);
      sweep.advance(effort, wanted);
    }
    return exhausted(sweep.states());
  }

  static void goOnALittle(Sweep& sweep, const Budget& budget) {
    Effort effort{&budget, kStepsPastBound};
    try {
      while (!sweep.isExhausted() && !sweep.exactThrough()) sweep.advance(effort, {});
    } catch (const Undecided&) {
      return;  // The bounded answer stands.
    }
  }

  const System& system_;
  std::list<Group> groups_;
  std::optional<bool> needsEveryWide_;
};

}  // namespace

std::unique_ptr<SearchEngine> makeBreadthSearch(const System& system) {
  return std::make_unique<BreadthSearch>(system);
}

Census takeCensus(const System& system, const Budget& budget, std::span<const uint32_t> ignored) {
  const Watches nothing(system, {}, {.slice = false});
  Effort effort{.budget = &budget, .doubles = false};
  Sweep sweep(nothing, effort);
  while (!sweep.isExhausted() && !sweep.exactThrough()) sweep.advance(effort, {});
  if (sweep.exactThrough()) throw Undecided(kSampled);
  return {ignored.empty() ? sweep.states() : sweep.statesApartFrom(ignored, budget), sweep.depth() - 1};
}

}  // namespace fsmcheck
