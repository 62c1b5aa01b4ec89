// Finds out which states, transitions and pairs some trace reaches. Both cover and lint start from this.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "portfolio/portfolio.hpp"
#include "tools/cover/targets.hpp"

namespace fsmcheck {

/// One short search looks for every target at once. Each that it leaves open is a goal for the portfolio.
class Survey {
 public:
  enum class Standing : uint8_t { Open, Reached, Dead };

  /// `spec` must outlive it. The options' timeout is for all that it does. Throws InputError for too many pairs.
  Survey(const LoadedSpec& spec, const SolveOptions& options, bool withPairs = false);

  const LoadedSpec& spec() const { return spec_; }
  const Budget& budget() const { return budget_; }
  const Targets& targets() const { return targets_; }
  const search::StepGraph& graph() const { return graph_; }
  bool hasRaced() const { return portfolio_.hasRaced() || (startPortfolio_ && startPortfolio_->hasRaced()); }

  /// Takes the marks as reached. The graph's own transitions and states are so from the start.
  void note(const search::Network& network);
  /// Decides the targets as far as the budget goes, and gives a path to each that the graph does not reach.
  std::vector<Path> settle(std::span<const uint32_t> wanted, const Budget& budget);
  Standing standing(uint32_t target) const { return standings_[target]; }
  /// How a dead target was proved so, or why one is still open.
  const std::string& method(uint32_t target) const;

  /// Answers the goals in turns of growing length, so that a hard one does not keep the time from the others. Each that
  /// is still needed when its turn comes goes to `take`.
  void solve(std::span<const Goal> goals, const Budget& budget, absl::FunctionRef<bool(size_t)> isNeeded,
             absl::FunctionRef<void(size_t, Answer)> take);
  /// One goal, for at most that long.
  Answer solve(const Goal& goal, double seconds);
  /// With a short search alone, which answers the same on every machine.
  Answer glance(const Goal& goal);
  /// A trace whose last step faults.
  Answer findFault(const Budget& budget);

 private:
  /// Takes what the path reaches as reached, and says whether any of that is new.
  bool note(const Path& path, const Execution& execution);
  /// The graph's starts that pass through a state not reached so far.
  std::vector<Path> notePassingStarts();
  /// Takes those that a random search reaches out of `open`, and adds its paths.
  void scoutFor(std::vector<uint32_t>& open, const Budget& budget, std::vector<Path>& paths);
  /// A start that meets a target's goal as it settles.
  Answer solveAtStart(Goal goal, const Budget& budget);

  const LoadedSpec& spec_;
  const SolveOptions options_;
  const Budget budget_;
  const Targets targets_;
  const search::StepGraph graph_;
  Portfolio portfolio_;
  std::optional<System> start_;  // Its one step is the settling of a start.
  std::optional<Portfolio> startPortfolio_;
  std::vector<Standing> standings_;
  absl::flat_hash_map<uint32_t, std::string> methods_;
  std::string methodOfGraph_;
  bool hasNotedStates_ = false;
};

}  // namespace fsmcheck
