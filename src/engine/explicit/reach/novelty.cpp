#include "engine/explicit/reach/novelty.hpp"

#include <algorithm>
#include <bit>

#include "engine/explicit/store/hash.hpp"

namespace fsmcheck::search {
namespace {

constexpr unsigned kHashBits = 19;

/// In a wide field, large values count as the same if they are of the same order, and so do all fractions.
Word coarse(const Field& field, Word bits) {
  constexpr Word kFineField = 4096;
  constexpr Word kFineValue = 32;
  return field.mask < kFineField || bits < kFineValue ? bits : kFineValue + std::bit_width(bits);
}

}  // namespace

Novelty::Novelty(const Space& space) : fields_(space.variables), seen_(size_t{1} << kHashBits) {
  fields_.insert(fields_.end(), space.latches.begin(), space.latches.end());
  std::erase_if(fields_, [](const Field& field) { return field.mask == 0; });
  features_.resize(fields_.size());
}

bool Novelty::isNew(Word feature) {
  auto seen = seen_[hashWords(&feature, 1) >> (64 - kHashBits)];
  const bool isNew = !seen;
  seen = true;
  return isNew;
}

unsigned Novelty::rate(const Word* state, const Word* parent) {
  for (size_t i = 0; i < fields_.size(); ++i) features_[i] = i << 12 | coarse(fields_[i], fields_[i].bits(state));
  unsigned rating = kNothingNew;
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (parent && fields_[i].bits(state) == fields_[i].bits(parent)) continue;
    const Word feature = features_[i];
    if (isNew(feature)) rating = 1;
    if (!parent) continue;
    for (const Word other : features_) {
      if (isNew((std::max(feature, other) + 1) << 32 | std::min(feature, other))) rating = std::min(rating, 2U);
    }
  }
  return rating;
}

}  // namespace fsmcheck::search
