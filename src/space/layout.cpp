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

Field Packer::add(Term leaf) {
  constexpr int64_t kWidest = int64_t{1} << 60;
  const auto& [low, high] = leaf.range();
  if (leaf.sort() == Sort::Real || !low || !high || *low < -kWidest || *high > kWidest) return add(64, 0);
  return add(std::bit_width(static_cast<Word>(high->small() - low->small())), low->small());
}

Field Packer::add(uint32_t width, int64_t offset) {
  if (width == 0) return {0, 0, 0, offset};
  while (firstOpen_ < used_.size() && used_[firstOpen_] == 64) ++firstOpen_;
  // Looking far back would make a very wide state slow to lay out, and save next to nothing.
  constexpr uint32_t kLookBack = 8;
  uint32_t word = std::max<int64_t>(firstOpen_, std::ssize(used_) - kLookBack);
  while (word < used_.size() && used_[word] + width > 64) ++word;
  if (word == used_.size()) used_.push_back(0);
  const Field field{word, used_[word], ~Word{0} >> (64 - width), offset};
  used_[word] += width;
  return field;
}

uint32_t Packer::seal() { return firstOpen_ = used_.size(); }

}  // namespace fsmcheck::search
