// The engines that search a system state by state.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/plural.hpp"
#include "engine/engine.hpp"
#include "space/reduce/reducing.hpp"

namespace fsmcheck {

class SearchEngine : public Engine {
 public:
  const char* name() const final { return "explicit"; }
  Outcome solve(const Goal& goal, const Budget& budget, Headway& headway) final {
    return search(goal, budget, headway, UINT64_MAX);
  }

  /// Gives up after looking at about `steps` steps. With such a limit it uses one thread and does the same on every
  /// run.
  virtual Outcome search(const Goal& goal, const Budget& budget, Headway& headway, uint64_t steps) = 0;
  /// Names goals that will be asked, so that one search can watch for them all.
  virtual void expect(std::span<const Goal> /*goals*/) {}
};

/// Breadth first, on all cores, for a ReachGoal. It resumes from goal to goal.
std::unique_ptr<SearchEngine> makeBreadthSearch(const System& system, Reducing reducing = Reducing::WhereWorthwhile);
/// Best first, for a ReachGoal whose witness lies too deep for breadth, or provably beyond the bound.
std::unique_ptr<SearchEngine> makeGuidedSearch(const System& system);
/// On the graph of states, for a TraceGoal or a StrandedGoal. A long search for a trace goes depth first, on all cores.
std::unique_ptr<SearchEngine> makeGraphSearch(const System& system, Reducing reducing = Reducing::WhereWorthwhile);

/// A proof by listing. The count is of states as the search sees them: without the variables that do not matter, and
/// with the goal's latches.
inline Outcome exhausted(uint64_t states) {
  return {.proved = true, .method = "exhaustive search of " + plural(states, "state")};
}

struct Census {
  uint64_t states = 0;
  uint64_t depth = 0;  // The longest of the shortest paths.
};

/// Counts the reachable states, taking those that differ only in the `ignored` variables as one. Throws Undecided if
/// they are out of reach.
Census takeCensus(const System& system, const Budget& budget, std::span<const uint32_t> ignored = {});

}  // namespace fsmcheck
