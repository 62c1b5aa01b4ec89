// The hash of a packed state. Tables use its top bits.
#pragma once

#include <cstddef>

#include "engine/explicit/space/layout.hpp"

namespace fsmcheck::search {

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
