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

// The race. Turns start short, so that an engine with a quick answer is not kept waiting, and grow as it goes on.
constexpr double kFirstTurnSeconds = 0.002;
constexpr double kLongestTurnSeconds = 0.02;
constexpr double kHearingSeconds = 0.2;    // With `--engine all`, what each gets besides twice the winner's time.
constexpr double kCertificateSeconds = 3;  // With no timeout, to find a certificate of what is proved already.

// To find by how much a deadline is missed, besides the time that it took to find that it is.
constexpr double kOvershootSeconds = 1;

// A worker of Z3's is kept for the next solver unless it is past one of these.
constexpr uint64_t kMostIdleWorkerBytes = 32 << 20;
constexpr size_t kMostUnsentBytes = 1 << 16;

}  // namespace fsmcheck::tuning
