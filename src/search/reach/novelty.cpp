#include "search/reach/novelty.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "space/store/hash.hpp"

namespace fsmcheck::search {
namespace {

constexpr unsigned kHashBits = 19;

}  // namespace

/// In a wide field, large values count as the same if they are of the same order, and so do the fractions between two
/// integers.
Word Novelty::coarse(const Field& field, Word bits) const {
  constexpr Word kFineField = 2048;
  constexpr Word kFineValue = 32;
  if (field.mask < kFineField) return bits;
  const bool isPlain = Numbers::isPlain(static_cast<int64_t>(bits));
  if (!isPlain)
    bits = static_cast<Word>(std::min(std::abs(numbers_.decode(static_cast<int64_t>(bits)).approximate()), 1e18));
  return 2 * (bits < kFineValue ? bits : kFineValue + std::bit_width(bits)) + (isPlain ? 0 : 1);
}

Novelty::Novelty(const Space& space)
    : numbers_(space.programs.numbers), fields_(space.variables), seen_(size_t{1} << kHashBits) {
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
  // A step that changes thousands of variables has millions of pairs.
  constexpr size_t kMostPairs = 1 << 14;
  size_t pairs = 0;
  for (size_t i = 0; i < fields_.size(); ++i) {
    if (parent && fields_[i].bits(state) == fields_[i].bits(parent)) continue;
    const Word feature = features_[i];
    if (isNew(feature)) rating = 1;
    if (!parent) continue;
    if ((pairs += features_.size()) > kMostPairs) continue;
    for (const Word other : features_) {
      if (isNew((std::max(feature, other) + 1) << 32 | std::min(feature, other))) rating = std::min(rating, 2U);
    }
  }
  return rating;
}

}  // namespace fsmcheck::search
