// The swarm says whether there is a witness, and among which states. Those alone are then made a graph, in which a
// short one is sought.
//
// Partial-order reduction does not keep fairness. So it is used to look for a loop of any kind: if there is none there
// is no fair one, and only if the one that it finds is unfair is the search done again in full.
#include "search/trace/on_the_fly.hpp"

#include <algorithm>

#include "base/tuning.hpp"
#include "search/engines.hpp"
#include "search/trace/closing.hpp"
#include "search/trace/product.hpp"
#include "search/trace/swarm.hpp"
#include "space/reduce/narrowing.hpp"
#include "space/reduce/stubborn_sets.hpp"
#include "term/eliminate.hpp"

namespace fsmcheck::search {
namespace {

/// What a goal sees, unless repeating a state can change whether a trace meets it.
std::optional<std::vector<Term>> visibleTo(const System& system, const TraceGoal& goal) {
  const Automaton automaton(goal);
  if (!automaton.ignoresStuttering() || countMoves(system) > tuning::kMostSimplifiedMoves) return std::nullopt;
  std::vector<Term> visible = visibleParts(system, automaton.nodeAtoms());
  visible.insert(visible.end(), automaton.edgeAtoms().begin() + std::ssize(goal.fairness) * 2,
                 automaton.edgeAtoms().end());
  return visible;
}

/// Expands the region's states breadth first, and for short cuts those that are nearest the starts.
void expandRegion(Graph& graph, const Places& places, std::span<const Place> region, Effort& effort) {
  StateIndex states(graph.space().words);
  for (const Place& place : region) states.add(places.stateOf(place.key).data());
  const uint32_t count = states.size();
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (node < tuning::kShortCutStates || states.add(graph.state(node)).first < count) graph.expand(node, effort);
  }
}

class OnTheFly {
 public:
  OnTheFly(const System& system, const Goal& goal, Reducing reducing, const Budget& budget, Headway& headway)
      : system_(system),
        goal_(goal),
        reducing_(reducing),
        effort_{&budget},
        headway_(headway),
        visible_(visibleTo(system, std::get<TraceGoal>(goal.what))),
        narrowing_(system, {termsOf(goal), goal.latches}, budget, visible_.has_value()) {}

  std::optional<Outcome> run() {
    while (!isSettled_) attempt();
    return std::move(outcome_);
  }

 private:
  /// It either settles the matter, or gives up some reduction.
  void attempt() {
    const Budget& budget = *effort_.budget;
    const Goal goal = narrowing_.translate(goal_);
    Automaton automaton(std::get<TraceGoal>(goal.what));
    Graph graph(narrowing_.system(), automaton.nodeAtoms(), automaton.edgeAtoms(),
                {.latches = goal.latches,
                 .isLong = narrowing_.simplifies(),
                 .spareBits = Places::spareBitsFor(automaton.goal())});
    const auto stubborn =
        visible_ ? StubbornSets::make(graph.space(), narrowing_.translate(*visible_), reducing_, budget) : nullptr;
    const bool watchesFaults = (goal.faults || stubborn || narrowing_.guesses()) && mayFault(narrowing_.system());
    const bool isFair = !stubborn && !automaton.goal().fairness.empty();
    Places places(graph, automaton, stubborn.get(), isFair, watchesFaults);
    // In a fixed order, one machine would go through all that it can do before the next took a step.
    const SwarmResult result =
        searchInSwarm(places, isFair,
                      mayBeEndless(narrowing_.system(), graph.space().kept) ? tuning::kDeepestEndlessPath : UINT64_MAX,
                      budget, headway_);
    isSettled_ = true;
    if (result.isExhausted) outcome_ = exhausted(result.states);
    if (result.region.empty()) return;

    graph.addStarts(effort_);
    expandRegion(graph, places, result.region, effort_);
    if (watchesFaults && graph.firstFaulty() != kNone) return meetFault(graph);
    if (const Finding finding = findTrace(graph, automaton, UINT64_MAX, effort_); finding.route) {
      if (auto path = closed(system_, goal_, narrowing_.restore(graph.pathOf(*finding.route, budget))))
        outcome_ = Outcome{std::move(path)};
    } else if (stubborn) {
      visible_.reset();
      isSettled_ = false;
    }
  }

  void meetFault(const Graph& graph) {
    if (narrowing_.widensAt(graph.space(), graph.state(graph.firstFaulty()), *effort_.budget)) {
      isSettled_ = false;
    } else if (goal_.faults) {
      outcome_ = Outcome{narrowing_.restore(graph.pathOf(graph.routeTo(graph.firstFaulty()), *effort_.budget, true))};
    } else {
      narrowing_.stopGuessing();
      visible_.reset();
      isSettled_ = false;
    }
  }

  const System& system_;
  const Goal& goal_;
  const Reducing reducing_;
  Effort effort_;
  Headway& headway_;
  std::optional<std::vector<Term>> visible_;  // If partial-order reduction is still to be tried.
  Narrowing narrowing_;
  bool isSettled_ = false;
  std::optional<Outcome> outcome_;
};

}  // namespace

bool mayBeEndless(const System& system, const std::vector<bool>& kept) {
  for (size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] && !isFinite(system.variables[i].term)) return true;
  }
  return false;
}

std::optional<Outcome> searchOnTheFly(const System& system, const Goal& goal, Reducing reducing, const Budget& budget,
                                      Headway& headway) {
  std::optional<Outcome> outcome = OnTheFly(system, goal, reducing, budget, headway).run();
  if (!outcome || outcome->witness || !goal.faults || Automaton(std::get<TraceGoal>(goal.what)).followsEveryTrace())
    return outcome;
  // A fault may lie beyond where the formula was settled. Breadth first gets through those states far sooner.
  const Term never = system.terms->boolean(false);
  return makeBreadthSearch(system, reducing)->solve({.what = ReachGoal{never, never}, .faults = true}, budget, headway);
}

}  // namespace fsmcheck::search
