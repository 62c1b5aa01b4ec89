#include "space/layout.hpp"

#include <bit>
#include <cmath>

#include "base/budget.hpp"

namespace fsmcheck::search {

int64_t Numbers::encode(const Number& number) {
  if (number.isSmall() && isPlain(number.small())) return number.small();
  // Repeated scaling, as in `t := 0.9 * t`, makes every step dearer than the last, and never comes back to a state.
  constexpr double kLongest = 1e300;
  if (std::abs(number.numerator().approximate()) > kLongest || number.denominator().approximate() > kLongest) {
    throw Undecided("a number has too many digits for search");
  }
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = indices_.try_emplace(number, kFirstIndexed + static_cast<int64_t>(table_.size()));
  if (isNew) table_.push_back(number);
  return entry->second;
}

Number Numbers::decode(int64_t value) const {
  if (isPlain(value)) return value;
  const std::lock_guard lock(mutex_);
  return table_[value - kFirstIndexed];
}

Packer::Packer(uint64_t bits) : lookBack_(1) {
  const uint64_t words = std::bit_ceil((bits + 63) / 64);
  if (words == 2 || words == 4) share_ = (bits + words - 1) / words;
}

uint32_t Packer::widthOf(Term leaf) {
  constexpr int64_t kWidest = int64_t{1} << 60;
  const auto& [low, high] = leaf.range();
  if (leaf.sort() == Sort::Real || !low || !high || *low < -kWidest || *high > kWidest) return 64;
  return std::bit_width(static_cast<Word>(high->small() - low->small()));
}

Field Packer::add(Term leaf) {
  const uint32_t width = widthOf(leaf);
  return add(width, width == 64 ? 0 : leaf.range().low->small());
}

Field Packer::add(uint32_t width, int64_t offset) {
  if (width == 0) return {0, 0, 0, offset};
  while (firstOpen_ < used_.size() && used_[firstOpen_] >= share_) ++firstOpen_;
  uint32_t word = std::max<int64_t>(firstOpen_, std::ssize(used_) - lookBack_);
  while (word < used_.size() && (used_[word] >= share_ || used_[word] + width > 64)) ++word;
  if (word == used_.size()) used_.push_back(0);
  const Field field{word, used_[word], ~Word{0} >> (64 - width), offset};
  used_[word] += width;
  return field;
}

uint32_t Packer::seal() { return firstOpen_ = used_.size(); }

}  // namespace fsmcheck::search
