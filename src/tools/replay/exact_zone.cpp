#include "tools/replay/exact_zone.hpp"

#include <algorithm>

namespace fsmcheck::logs {
namespace {

Gap operator+(const Gap& a, const Gap& b) {
  if (a.isUnbounded || b.isUnbounded) return {.isUnbounded = true};
  return {false, a.most + b.most, a.isReached && b.isReached};
}

}  // namespace

Number ExactZone::someValue(size_t clock) const {
  Number least = -(*this)(0, clock).most;
  if (isFixed(clock)) return least;
  const Gap next = std::min((*this)(clock, 0), Gap{.most = least.floor() + 1});
  return (least + next.most) / 2;
}

bool ExactZone::covers(const ExactZone& other, const std::vector<bool>& timers) const {
  for (size_t j = 0; j < size_; ++j) {
    for (size_t i = 0; i < size_ && !timers[j]; ++i) {
      if ((*this)(i, j) < other(i, j)) return false;
    }
  }
  return true;
}

void ExactZone::tightenThrough(size_t clock) {
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j < size_ && !at(i, clock).isUnbounded; ++j)
      at(i, j) = std::min(at(i, j), at(i, clock) + at(clock, j));
  }
}

bool ExactZone::constrain(size_t i, size_t j, const Gap& gap) {
  if (gap + at(j, i) < Gap()) return false;
  if (gap >= at(i, j)) return true;
  at(i, j) = gap;
  tightenThrough(i);
  tightenThrough(j);
  return true;
}

void ExactZone::assign(size_t clock, const Number& value) {
  for (size_t other = 0; other < size_; ++other) {
    if (other == clock) continue;
    at(clock, other) = Gap{.most = value} + at(0, other);
    at(other, clock) = at(other, 0) + Gap{.most = -value};
  }
}

void ExactZone::delay() {
  for (size_t clock = 1; clock < size_; ++clock) at(clock, 0) = {.isUnbounded = true};
}

void ExactZone::extrapolate(std::span<const std::optional<Number>> largest) {
  for (size_t i = 0; i < size_; ++i) {
    for (size_t j = 0; j < size_; ++j) {
      if (i == j) continue;
      if (largest[i] && at(i, j) > Gap{.most = *largest[i]}) at(i, j) = {.isUnbounded = true};
      if (largest[j]) at(i, j) = std::max(at(i, j), Gap{false, -*largest[j], false});
    }
  }
  for (size_t clock = 0; clock < size_; ++clock) tightenThrough(clock);
}

}  // namespace fsmcheck::logs
