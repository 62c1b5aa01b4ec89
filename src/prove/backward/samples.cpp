#include "prove/backward/samples.hpp"

#include <algorithm>
#include <bit>

#include "base/tuning.hpp"

namespace fsmcheck::backward {

Samples::Samples(const Boxes& boxes, size_t variables) : boxes_(boxes), firstColumn_{0} {
  for (uint32_t variable = 0; variable < variables; ++variable)
    firstColumn_.push_back(firstColumn_.back() + boxes.countOf(variable));
}

void Samples::add(const Point& point) {
  const size_t columns = firstColumn_.back();
  if (size_ % 64 == 0) bits_.resize(bits_.size() + columns);
  uint64_t* const row = &bits_[size_ / 64 * columns];
  for (size_t variable = 0; variable < point.size(); ++variable)
    row[firstColumn_[variable] + point[variable]] |= uint64_t{1} << size_ % 64;
  ++size_;
}

size_t Samples::find(const Box& box) const {
  // The latest first, since they were added for being unusual.
  for (size_t group = (size_ + 63) / 64; group-- > 0;) {
    const uint64_t* const row = &bits_[group * firstColumn_.back()];
    uint64_t inside = ~uint64_t{0};
    for (const auto* side = box.begin(); side != box.end() && inside != 0; ++side) {
      uint64_t allowed = 0;
      for (Values left = side->values; left != 0; left &= left - 1)
        allowed |= row[firstColumn_[side->variable] + std::countr_zero(left)];
      inside &= allowed;
    }
    if (inside != 0) return group * 64 + std::countr_zero(inside);
  }
  return kNowhere;
}

std::optional<Point> Samples::within(const Box& box) const {
  const size_t sample = find(box);
  if (sample == kNowhere) return std::nullopt;
  const uint64_t* const row = &bits_[sample / 64 * firstColumn_.back()];
  Point point(firstColumn_.size() - 1);
  for (size_t variable = 0; variable < point.size(); ++variable) {
    while ((row[firstColumn_[variable] + point[variable]] >> sample % 64 & 1) == 0) ++point[variable];
  }
  return point;
}

bool Samples::findEmptyPart(const Box& box, size_t first, size_t more, Box& part) const {
  if (more == 0) return find(part) == kNowhere;
  for (size_t side = first; side + more <= box.size(); ++side) {
    part.push_back(box[side]);
    if (findEmptyPart(box, side + 1, more - 1, part)) return true;
    part.pop_back();
  }
  return false;
}

Box Samples::widen(Box box) const {
  for (size_t sides = 1; sides <= tuning::kFewSides && sides < box.size() && box.size() <= tuning::kMostSidesToCombine;
       ++sides) {
    if (Box part; findEmptyPart(box, 0, sides, part)) box = std::move(part);
  }
  for (size_t side = box.size(); box.size() > tuning::kFewSides && side-- > 0;) {
    Box fewer = box;
    fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(side));
    if (find(fewer) == kNowhere) box = std::move(fewer);
  }
  for (Side& side : box) {
    Values wider = side.values;
    for (Values left = boxes_.allOf(side.variable) & ~wider; left != 0; left &= left - 1) {
      side.values = left & -left;
      if (find(box) == kNowhere) wider |= side.values;
    }
    side.values = wider;
  }
  const auto isWhole = [&](const Side& side) { return side.values == boxes_.allOf(side.variable); };
  box.erase(std::remove_if(box.begin(), box.end(), isWhole), box.end());
  return box;
}

}  // namespace fsmcheck::backward
