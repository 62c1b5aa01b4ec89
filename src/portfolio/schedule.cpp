#include "portfolio/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/tuning.hpp"

namespace fsmcheck {
namespace {

double plainWeightOf(const Runner& runner) {
  return runner.pace.weight * (runner.used > runner.pace.patience ? tuning::kFadedWeight : 1);
}

bool leads(const Runner& runner, double age) { return runner.pace.mostShare > 0 && age > tuning::kOpeningSeconds; }

/// Where most of the states that have been found are still waiting, each level is several times the last.
double shareOf(const Runner& search) {
  const auto states = static_cast<double>(std::max<uint64_t>(search.headway.states, 1));
  const double frontier = static_cast<double>(search.headway.waiting) / states;
  const double doubt = (frontier - tuning::kNarrowFrontier) / (tuning::kHopelessFrontier - tuning::kNarrowFrontier);
  return std::lerp(search.pace.mostShare, tuning::kLeastSearchShare, std::clamp(doubt, 0.0, 1.0));
}

double weightOf(const Runner& runner, std::span<Runner* const> runners, double age) {
  double others = 0;
  for (const Runner* other : runners) others += other == &runner || other->finished ? 0 : plainWeightOf(*other);
  if (!leads(runner, age) || others == 0) return plainWeightOf(runner);
  const double share = shareOf(runner);
  return others * share / (1 - share);
}

bool canUseMoreJobs(const Runner& runner) {
  const uint64_t waiting = runner.headway.waiting;
  return runner.pace.usesThreads && (waiting == 0 || waiting >= tuning::kLeastSharedFrontier);
}

}  // namespace

void shareJobs(std::span<Runner* const> runners, unsigned jobs, double age, double turn) {
  for (Runner* runner : runners) runner->jobs = 0;
  // A search decides on its threads once a level, so it has all the jobs for a turn or only those that are left over.
  const auto runsAlone = [&](const Runner& runner) { return leads(runner, age) && canUseMoreJobs(runner); };
  for (unsigned left = jobs; left > 0; --left) {
    const auto rank = [&](const Runner& runner) {
      const double waited = (runner.jobs + (runner.pace.headStart > 0 ? 0 : 1)) * turn;
      const bool comesLast = runsAlone(runner) ? left < jobs : runner.jobs > 0 && !canUseMoreJobs(runner);
      return std::tuple(comesLast, runner.debt + waited / weightOf(runner, runners, age), runner.used);
    };
    Runner* next = nullptr;
    for (Runner* runner : runners) {
      if (runner->finished || (runner->jobs > 0 && !runner->pace.usesThreads)) continue;
      if (!next || rank(*runner) < rank(*next)) next = runner;
    }
    if (!next) return;
    next->jobs += runsAlone(*next) ? left : 1;
    if (runsAlone(*next)) return;
  }
}

void chargeTurn(std::span<Runner* const> runners, double age, double seconds) {
  double most = 0;
  for (Runner* runner : runners) {
    const double spent = seconds * runner->jobs;
    const double counted = std::clamp(runner->used + spent - runner->pace.headStart, 0.0, spent);
    runner->debt += counted / weightOf(*runner, runners, age);
    runner->used += spent;
    if (!runner->finished) most = std::max(most, runner->debt);
  }
  // One that could not use its share must not keep the others waiting once it can.
  for (Runner* runner : runners) runner->debt = std::max(runner->debt, most - tuning::kMostCreditSeconds);
}

}  // namespace fsmcheck
