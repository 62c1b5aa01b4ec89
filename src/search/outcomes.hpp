// What the searches say when they find nothing.
#pragma once

#include <cstdint>

#include "engine/engine.hpp"

namespace fsmcheck::search {

/// Why a search that had to sample cannot answer "none".
inline constexpr const char* kSampled = "an argument or free value has too many values for search to try them all";

/// How far a search goes on past a bound, in steps looked at, in case the space ends there and gives a proof.
inline constexpr uint64_t kStepsPastBound = 30'000;

inline Outcome searchedToBound() { return {.method = "searched every state within the bound"}; }

}  // namespace fsmcheck::search
