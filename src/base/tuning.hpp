// Every number that decides how the engines spend their effort. None bears on what a verdict means: another value makes
// an answer come sooner, later or not at all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fsmcheck::tuning {

// The short search that goes before a race, in steps looked at. Each comes to a millisecond or a few.
constexpr uint64_t kShortBreadthSteps = 30'000;
constexpr uint64_t kShortGuidedSteps = 3'000;
constexpr uint64_t kShorteningSteps = 200'000;  // Breadth first again, for a witness shorter than the guided one.
constexpr uint64_t kShortZoneSteps = 20'000;
constexpr uint64_t kShortDeepZoneSteps = 5'000;
constexpr uint64_t kShorteningZoneSteps = 30'000;
constexpr uint64_t kFirstUnfoldedZones = 500;   // The zone graph is searched for loops at this size,
constexpr uint64_t kUnfoldingGrowth = 8;        // and each time it has grown so many times.
constexpr uint64_t kDeepZoneSteps = 3'000'000;  // In a race. Its zones would otherwise double the memory of a proof.
constexpr uint64_t kShortGraphSteps = 150'000;
constexpr uint64_t kStepsBeforeSummaries = 2'000;  // Breadth first, where lossy fifos can be summarised.
constexpr uint64_t kShortSummarySteps = 150'000;

// The race. Turns start short, so that an engine with a quick answer is not kept waiting, and grow as it goes on.
constexpr double kFirstTurnSeconds = 0.002;
constexpr double kLongestTurnSeconds = 0.02;
constexpr double kOpeningSeconds = 0.3;     // Until then the weights are as they were given.
constexpr double kFadedWeight = 0.25;       // What is left of a weight once an engine is past its patience.
constexpr double kMostFavourSeconds = 0.5;  // The head start of an engine that has won an earlier race.
constexpr double kMostCreditSeconds = 0.1;  // How far one engine's debt may fall behind another's.
// A search's share falls from its most to this as the part of its states that are waiting rises between the next two.
constexpr double kLeastSearchShare = 0.12;
constexpr double kNarrowFrontier = 0.5;
constexpr double kHopelessFrontier = 0.65;
constexpr uint64_t kLeastSharedFrontier = 3'000;  // Fewer waiting states keep only one thread busy.
constexpr double kHearingSeconds = 0.2;    // With `--engine all`, what each gets besides twice the winner's time.
constexpr double kCertificateSeconds = 3;  // With no timeout, to find a certificate of what is proved already.

// To find by how much a deadline is missed, besides the time that it took to find that it is.
constexpr double kOvershootSeconds = 1;

// A worker of Z3's is kept for the next solver unless it is past one of these.
constexpr uint64_t kMostIdleWorkerBytes = 32 << 20;
constexpr size_t kMostUnsentBytes = 1 << 16;

// The portfolio.
constexpr size_t kShortWitnessSteps = 64;   // Trimming drops one step at a time from a witness as short as this.
constexpr int64_t kTrimmingSteps = 40'000;  // That it may replay in all.
constexpr int64_t kDetourSteps = 6'000;     // And then look at, for shorter ways round.
constexpr int kMostWaysBack = 1000;         // For `possibly`, as a series of `reach` questions.

// Compiling rules.

/// An action with more combinations of moves, or more cases of its inputs, is put together as it fires.
constexpr uint64_t kMostRules = 256;
constexpr uint64_t kMostRulesOfLongSearch = 4096;
/// For a long search, a rule is split into at most this many by the variables that index its arrays,
constexpr uint64_t kMostIndexCases = 256;
/// and this many by those that its assignments read.
constexpr uint64_t kMostValueCases = 16;
/// A rule is not split if it changes a fifo longer than this, for each case would copy all of that.
inline constexpr int64_t kLongestSplitFifo = 8;
/// A case of a large action counts once more for every so many of its terms.
constexpr int64_t kTermsPerCase = 2000;
/// Where an effect's choices matter is worked out if their number times that of its terms is at most this.
constexpr size_t kInfluenceWork = 100'000;
/// Splitting by variables stops once it has rebuilt this many terms.
constexpr int64_t kSplittingWork = 150'000;

// Searching.

/// A search counts as long once it has looked at this many steps, and some more for each move that it would reduce.
constexpr uint64_t kStepsOfShortSearch = 400'000;
constexpr uint64_t kStepsForEachMove = 100;
/// Each of those steps counts once more for every so many words of a state.
inline constexpr uint64_t kWordsOfShortStep = 8;
/// A search that samples its inputs proves nothing, so it stops at this many states.
constexpr uint64_t kMostSampledStates = 1 << 20;
/// Where a depth-first search might never come back, the graph is first explored for this many steps,
constexpr uint64_t kStepsBeforeDiving = 1'000'000;
/// and again if a path grows this long.
constexpr uint64_t kDeepestEndlessPath = 1'000'000;
/// A depth-first thread looks at its budget after this many places.
constexpr uint64_t kPlacesPerLook = 1024;
/// It walks this far at random to find work,
constexpr size_t kLongestTrail = 2048;
/// and waits once it has this many places that another thread is searching too.
constexpr size_t kMostCrowdedPlaces = 1 << 14;
/// This many states near the starts help to shorten a witness that was found depth first.
constexpr uint32_t kShortCutStates = 4096;
/// A loop is repeated for this many steps, in case it comes to close on the variables that do not matter.
constexpr size_t kMostClosingSteps = 1024;

// Reductions.

/// How many steps of random walks guess the ranges of the variables,
constexpr uint64_t kRangeSamples = 16384;
/// and how many times a guess may prove too narrow before the declared ranges are taken.
constexpr unsigned kMostWidenings = 8;
/// Sampling stops early where a state has more steps than this on average.
constexpr uint64_t kSampledBranching = 16;
/// A system with more moves than this is searched as it is.
constexpr size_t kMostSimplifiedMoves = 50'000;
/// There is no partial-order reduction for more rules than this.
constexpr size_t kMostReducedRules = 30'000;
/// Looking for cycles among the rules visits at most this many values. The rules that are left are sticky.
constexpr int64_t kCycleWork = 1'000'000;
/// Stubborn sets are weighed on this many sampled states.
constexpr uint64_t kStubbornSamples = 1024;
/// Those of one process are used if they keep at most this share of the steps.
constexpr double kWorthOfOneProcess = 0.9;
/// Those of several are dear to find, so they must keep at most this share of what is left.
constexpr double kWorthOfSeveralProcesses = 0.7;

// The encoding.
constexpr uint64_t kMostListedValues = 32;    // Of a variable that gets a Bool for each, other than a control variable.
constexpr uint64_t kMostNarrowValues = 1024;  // A number with more is left to arithmetic, not bits.
constexpr size_t kMostPairwiseExclusions = 6;  // Conditions in "at most one", past which it is a ladder.
constexpr size_t kMostListedPairs = 1024;      // Cases of an operation on two listed values.
constexpr uint32_t kFewSettlingLayers = 12;    // A step with no more internal firings is encoded whole.
constexpr size_t kMostComparisons = 200;       // That IC3 takes from a relation for its cubes.
constexpr int kMostLinearConflicts = 3000;     // Before the light solver hands over to Z3.
constexpr int kMostIntegerBranches = 100;      // Likewise.
constexpr uint32_t kMostLaps = 64;             // The greatest k of k-liveness.

// Unrolling.
constexpr size_t kLeastPrunedStates = 48;  // Pruning costs a solver for each horizon.
constexpr int kDeepestSourceTest = 4;      // How far into a guard its source is looked for.
constexpr uint64_t kShortBound = 32;       // Below this depth it does not ask whether all traces end.
constexpr double kEndingSeconds = 0.25;    // To see that no trace goes past the bound.

// Induction, and the invariants that it infers.
constexpr double kAttemptSeconds = 4;            // Processor time for each attempt.
constexpr double kFirstTurnOfIc3Seconds = 0.25;  // It and deeper induction then take turns that double.
constexpr uint32_t kFirstInductionDepth = 12;
constexpr size_t kMostCandidates = 4000;
constexpr size_t kMostComparedNumbers = 6;      // In one action, for guesses about their differences.
constexpr uint64_t kMostModes = 64;             // States of a machine, for guesses about each.
constexpr size_t kLeastCandidatesToWalk = 100;  // Fewer go straight to the solver.
constexpr int kWalkPatience = 50;               // Steps in a row that refute nothing.
constexpr uint64_t kMostCountedValues = 64;     // Of a variable whose values may count in a sum.
constexpr uint64_t kMostFactValues = 256;       // Of a variable whose values may exclude others.
constexpr size_t kMostFacts = 4096;
constexpr size_t kMostOutlinedMoves = 200'000;
constexpr uint64_t kMostOutlinedArguments = 64;  // Combinations that are told apart.
constexpr size_t kMostOutlinedConditions = 3;    // Those of assignments that are tried both ways.
constexpr size_t kMostExclusions = 100'000;

// IC3.
constexpr int kStalledPredecessors = 10;      // After this many, generalizing is thorough.
constexpr int kMostObstacles = 3;             // Counterexamples to generalization in a row.
constexpr size_t kQuestionsPerSolver = 2000;  // Then a fresh one is made.
constexpr size_t kMostNegatedValues = 40;     // Of a variable whose cubes say what it is not.

// The backward prover.
constexpr uint64_t kMostBackwardWays = 5000;  // Combinations of moves and inputs.
constexpr size_t kMostBoxes = 4096;           // For one condition.
constexpr size_t kMostBoxedConditions = 100'000;
constexpr size_t kMostBoxedVariables = 32;  // In one condition.
constexpr size_t kFewSides = 3;             // A lemma is first sought among so many variables,
constexpr size_t kMostSidesToCombine = 24;  // out of at most this many.
constexpr int kSamplingWalks = 16;
constexpr int kSamplingSteps = 512;
constexpr int kStepsPastRefutation = 8;
constexpr size_t kMostBackwardLemmas = 50'000;

// Symbolic execution.
constexpr int64_t kMostExecutedCombinations = 256;  // Of one action's moves, from one state.
constexpr size_t kMostFeaturePairs = 1 << 12;       // Of one state, past which only single values make it novel.

// Decision diagrams.
constexpr double kMostBddCombinations = 4096;  // Of an action's moves, for a rule each.
constexpr int64_t kMostBddInputCases = 256;    // Likewise of a firing's inputs.
constexpr size_t kMostBddRules = 200'000;
constexpr size_t kMostBddBits = 16'000;  // BuDDy recurses once for each.
constexpr int kOrderingRounds = 100;
constexpr int kMostGroupNodes = 2000;    // In the relation of rules that fire as one.
constexpr int64_t kFewConjuncts = 3;     // A condition with more is applied to a set one by one.
constexpr uint32_t kShortBddBound = 32;  // Up to this bound, breadth first is quicker than saturation.
constexpr int kFirstBddNodes = 1 << 17;
constexpr int kMostNewBddNodes = 1 << 22;
constexpr int kLeastFreeBddPercent = 60;  // After a collection, or the table grows.
constexpr int kBddNodesPerCacheEntry = 8;

}  // namespace fsmcheck::tuning
