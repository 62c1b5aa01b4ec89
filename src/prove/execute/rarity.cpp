#include "prove/execute/rarity.hpp"

#include <algorithm>

#include "base/tuning.hpp"

namespace fsmcheck::execution {
namespace {

template <class Visit>
void forEachPair(const Features& features, Rarity::Measure measure, Visit visit) {
  const bool hasFew =
      features.changed.size() * (features.changed.size() + features.kept.size()) <= tuning::kMostFeaturePairs;
  for (const uint64_t one : features.changed) {
    visit(std::pair(one, one));
    if (measure == Rarity::kSingles || !hasFew) continue;
    for (const uint64_t other : features.kept) visit(std::pair(std::min(one, other), std::max(one, other)));
    for (const uint64_t other : features.changed) {
      if (one < other) visit(std::pair(one, other));
    }
  }
}

}  // namespace

uint32_t Rarity::of(const Features& features, Measure measure) const {
  uint32_t least = UINT32_MAX;
  forEachPair(features, measure, [&](const auto& pair) {
    const auto found = counts_.find(pair);
    least = std::min(least, found == counts_.end() ? 0 : found->second);
  });
  return least;
}

void Rarity::count(const Features& features) {
  forEachPair(features, kPairs, [&](const auto& pair) { ++counts_[pair]; });
}

}  // namespace fsmcheck::execution
