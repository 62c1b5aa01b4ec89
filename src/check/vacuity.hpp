// Whether a pass says less than it seems to: a premise that no run meets, a state that no step ends in, or time that
// stops.
#pragma once

#include <vector>

#include "check/loaded_spec.hpp"
#include "portfolio/portfolio.hpp"
#include "system/enabledness.hpp"

namespace fsmcheck {

/// All that it is given must outlive it.
class Vacuity {
 public:
  Vacuity(const LoadedSpec& spec, const SolveOptions& options, Enabledness& enabledness, Portfolio& portfolio)
      : spec_(spec), options_(options), enabledness_(enabledness), portfolio_(portfolio) {}

  /// For each premise of a check, a run that meets it. Throws Undecided.
  std::vector<Goal> premiseGoals(const model::Query& query);
  /// Sets `vacuous`, `vacuity` and `notes` of a result that has no witness within the query's bound. Throws Undecided
  /// if it is a pass that may be vacuous.
  void judge(const model::Query& query, const Budget& budget, Result& result);

 private:
  Goal goalOf(const Formula& met, const model::Query& query);
  void judgeTransients(const model::Query& query, const Budget& budget, Result& result);
  void judgePremises(const model::Query& query, const Budget& budget, Result& result);
  void judgeTime(const model::Query& query, const Budget& budget, Result& result);
  /// Throws Undecided.
  bool hasWitness(const Goal& goal, const model::Query& query, const Budget& budget);

  const LoadedSpec& spec_;
  const SolveOptions& options_;
  Enabledness& enabledness_;
  Portfolio& portfolio_;
  bool timeAlwaysPasses_ = false;  // It has been proved.
};

}  // namespace fsmcheck
