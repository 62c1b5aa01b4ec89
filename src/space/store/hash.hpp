// Comparing and hashing packed states.
#pragma once

#include <cstddef>

#include "space/layout.hpp"

namespace fsmcheck::search {

/// Faster than a call to memcmp for so few words.
inline bool sameWords(const Word* a, const Word* b, size_t count) {
  Word differences = 0;
  for (size_t i = 0; i < count; ++i) differences |= a[i] ^ b[i];
  return differences == 0;
}

/// Tables use its top bits.
inline Word hashWords(const Word* words, size_t count) {
  constexpr Word kOdd = 0x9E3779B97F4A7C15;
  Word hash = 0;
  for (size_t i = 0; i < count; ++i) {
    hash = (hash ^ words[i]) * kOdd;
    hash = (hash ^ hash >> 32) * kOdd;
  }
  return hash;
}

}  // namespace fsmcheck::search
