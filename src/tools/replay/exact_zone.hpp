// A convex set of clock values, as a difference bound matrix (Dill 1989). The engine's zones have whole bounds in a
// machine word; a log's time stamps are any rationals, so these are exact.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "term/number.hpp"

namespace fsmcheck::logs {

/// An upper bound on a difference. Tighter ones are smaller.
struct Gap {
  bool isUnbounded = false;
  Number most;
  bool isReached = true;  // If not, the bound is strict.

  auto operator<=>(const Gap&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
  /// The bound on `y - x` that holds just where this one on `x - y` does not.
  Gap operator!() const { return {false, -most, !isReached}; }
};

/// Clock 0 is always 0, and every bound is as tight as the others imply.
class ExactZone {
 public:
  /// Every clock is 0.
  explicit ExactZone(size_t size) : size_(size), gaps_(size * size) {}

  /// The bound on clock `i` minus clock `j`.
  const Gap& operator()(size_t i, size_t j) const { return gaps_[i * size_ + j]; }
  bool isFixed(size_t clock) const {
    return !(*this)(clock, 0).isUnbounded && (*this)(clock, 0).most == -(*this)(0, clock).most;
  }
  /// A value that the clock can have, which is not whole unless it has no other.
  Number someValue(size_t clock) const;
  /// Whether it has each value of the other, or one that is later on the `timers` and the same on the other clocks.
  bool covers(const ExactZone& other, const std::vector<bool>& timers) const;

  /// False, with the zone as it was, if nothing would be left.
  bool constrain(size_t i, size_t j, const Gap& gap);
  bool fix(size_t clock, const Number& value) {
    return constrain(clock, 0, {.most = value}) && constrain(0, clock, {.most = -value});
  }
  void assign(size_t clock, const Number& value);
  /// Adds every value that waiting leads to.
  void delay();
  /// Forgets what no comparison with these largest constants can tell, so that there are finitely many results.
  void extrapolate(std::span<const std::optional<Number>> largest);

 private:
  Gap& at(size_t i, size_t j) { return gaps_[i * size_ + j]; }
  void tightenThrough(size_t clock);

  size_t size_;
  std::vector<Gap> gaps_;
};

}  // namespace fsmcheck::logs
