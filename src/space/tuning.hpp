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

}  // namespace fsmcheck::tuning
