// Which engines of a race run in its next turn.
//
// Nobody knows the winner in advance, so each engine has a weight, and the jobs go to those that have had least for it.
// After the opening, weights follow progress: a search that looks as if it will come to an end gets most of the time.
#pragma once

#include <limits>
#include <span>

#include "engine/engine.hpp"

namespace fsmcheck {

struct Pace {
  double weight = 1;
  double headStart = 0;  // Seconds that it may use before they count.
  /// Seconds within which it mostly answers if it ever does. Its weight then falls.
  double patience = std::numeric_limits<double>::infinity();
  /// For a search of every state: its share of all the time, for as long as its frontier is narrow.
  double mostShare = 0;
  bool usesThreads = false;
};

struct Runner {
  Pace pace;
  Headway headway;
  double used = 0;  // Seconds, times the jobs it had.
  double debt = 0;  // The same, with each second divided by its weight at the time.
  unsigned jobs = 0;
  bool finished = false;
};

/// Sets each runner's jobs for a turn of so many seconds. The race has gone on for `age`.
void shareJobs(std::span<Runner* const> runners, unsigned jobs, double age, double turn);

/// Charges each runner for the turn that has ended.
void chargeTurn(std::span<Runner* const> runners, double age, double seconds);

}  // namespace fsmcheck
