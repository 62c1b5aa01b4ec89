// Which symbolic state to go on from: one that has a value, or a pair of values, that few before it had. This is the
// novelty of Lipovetzky and Geffner (2012), with counts, so that a loop is taken again once nothing newer is left.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "term/term.hpp"

namespace fsmcheck::execution {

/// What is plain about a state.
struct Features {
  std::vector<uint64_t> changed;  // Each is a variable and its value, and the last step has changed it.
  std::vector<uint64_t> kept;
};

class Rarity {
 public:
  enum Measure : uint8_t { kSingles, kPairs };

  /// How many of the counted states had the rarest of these features.
  uint32_t of(const Features& features, Measure measure) const;
  void count(const Features& features);

 private:
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, uint32_t> counts_;  // A single one is paired with itself.
};

}  // namespace fsmcheck::execution
