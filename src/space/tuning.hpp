#pragma once

#include <cstddef>
#include <cstdint>

namespace fsmcheck::tuning {

// Compiling rules.

/// An action with more combinations of moves, or more cases of its inputs, is put together as it fires.
inline constexpr uint64_t kMostRules = 256;
inline constexpr uint64_t kMostRulesOfLongSearch = 4096;
/// For a long search, a rule is split into at most this many by the variables that index its arrays,
inline constexpr uint64_t kMostIndexCases = 256;
/// and this many by those that its assignments read.
inline constexpr uint64_t kMostValueCases = 16;
/// Splitting by variables stops once it has rebuilt this many terms.
inline constexpr int64_t kSplittingWork = 400'000;

// Searching.

/// A search counts as long once it has looked at this many steps, and some more for each move that it would reduce.
inline constexpr uint64_t kStepsOfShortSearch = 20'000;
inline constexpr uint64_t kStepsForEachMove = 100;
/// A search that samples its inputs proves nothing, so it stops at this many states.
inline constexpr uint64_t kMostSampledStates = 1 << 20;
/// Where a depth-first search might never come back, the graph is first explored for this many steps,
inline constexpr uint64_t kStepsBeforeDiving = 1'000'000;
/// and again if a path grows this long.
inline constexpr uint64_t kDeepestEndlessPath = 1'000'000;
/// A depth-first thread looks at its budget after this many places.
inline constexpr uint64_t kPlacesPerLook = 1024;
/// It walks this far at random to find work,
inline constexpr size_t kLongestTrail = 2048;
/// and waits once it has this many places that another thread is searching too.
inline constexpr size_t kMostCrowdedPlaces = 1 << 14;
/// This many states near the starts help to shorten a witness that was found depth first.
inline constexpr uint32_t kShortCutStates = 4096;
/// A loop is repeated for this many steps, in case it comes to close on the variables that do not matter.
inline constexpr size_t kMostClosingSteps = 1024;

// Reductions.

/// How many steps of random walks guess the ranges of the variables,
inline constexpr uint64_t kRangeSamples = 16384;
/// and how many times a guess may prove too narrow before the declared ranges are taken.
inline constexpr unsigned kMostWidenings = 8;
/// Sampling stops early where a state has more steps than this on average.
inline constexpr uint64_t kSampledBranching = 16;
/// A system with more moves than this is searched as it is.
inline constexpr size_t kMostSimplifiedMoves = 50'000;
/// There is no partial-order reduction for more rules than this.
inline constexpr size_t kMostReducedRules = 30'000;
/// Looking for cycles among the rules visits at most this many values. The rules that are left are sticky.
inline constexpr int64_t kCycleWork = 1'000'000;
/// Stubborn sets are weighed on this many sampled states.
inline constexpr uint64_t kStubbornSamples = 1024;
/// Those of one process are used if they keep at most this share of the steps.
inline constexpr double kWorthOfOneProcess = 0.9;
/// Those of several are dear to find, so they must keep at most this share of what is left.
inline constexpr double kWorthOfSeveralProcesses = 0.7;

}  // namespace fsmcheck::tuning
