// Zones: convex sets of clock values, as difference bound matrices (Dill 1989).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace fsmcheck::zones {

/// An upper bound on a difference: twice the constant, plus 1 unless it is strict. So tighter bounds are smaller.
using Bound = int64_t;

constexpr Bound kUnbounded = int64_t{1} << 61;
constexpr Bound atMost(int64_t constant) { return 2 * constant + 1; }
constexpr Bound below(int64_t constant) { return 2 * constant; }
constexpr int64_t constantOf(Bound bound) { return bound >> 1; }
constexpr bool isStrict(Bound bound) { return (bound & 1) == 0; }
/// The bound on `y - x` that holds exactly where this one on `x - y` does not.
constexpr Bound negated(Bound bound) { return 1 - bound; }
constexpr Bound plus(Bound a, Bound b) {
  return a == kUnbounded || b == kUnbounded ? kUnbounded : a + b - ((a | b) & 1);
}

/// Bounds on one clock.
struct Limit {
  uint32_t clock = 0;
  Bound upper = kUnbounded;
  Bound lower = atMost(0);  // On the clock's negation.

  bool isEmpty() const { return plus(upper, lower) < atMost(0); }
  bool operator==(const Limit&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, const Limit& limit) {
    return Hash::combine(std::move(state), limit.clock, limit.upper, limit.lower);
  }
};

/// The largest constants that a clock may yet be compared with, from below and from above. -1 stands for none.
struct Maxima {
  int64_t lower = -1;
  int64_t upper = -1;

  bool operator==(const Maxima&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, const Maxima& maxima) {
    return Hash::combine(std::move(state), maxima.lower, maxima.upper);
  }
};

/// Where a clock of one zone takes its value from in another: from a clock, plus an offset.
struct Origin {
  static constexpr uint32_t kFree = UINT32_MAX;
  uint32_t clock = 0;
  int64_t offset = 0;
};

/// Clock 0 is always 0. Every bound is as tight as the others imply. An operation that would leave nothing answers
/// false, and the zone is then of no further use.
class Zone {
 public:
  Zone() = default;
  static Zone zero(uint32_t size) { return {size, atMost(0)}; }
  static Zone everything(uint32_t size);

  uint32_t size() const { return size_; }
  /// The bound on clock `i` minus clock `j`.
  Bound operator()(uint32_t i, uint32_t j) const { return bounds_[i * size_ + j]; }

  bool meets(const Limit& limit) const {
    return plus(limit.upper, (*this)(0, limit.clock)) >= atMost(0) &&
           plus(limit.lower, (*this)(limit.clock, 0)) >= atMost(0);
  }
  bool satisfies(const Limit& limit) const {
    return (*this)(limit.clock, 0) <= limit.upper && (*this)(0, limit.clock) <= limit.lower;
  }
  bool includes(const Zone& other) const;
  /// Whether each value of `other` can be simulated by one of this zone (Herbreteau, Srivathsan and Walukiewicz 2012).
  bool simulates(const Zone& other, std::span<const Maxima> maxima) const;

  [[nodiscard]] bool restrict(std::span<const Limit> limits);
  [[nodiscard]] bool constrain(uint32_t i, uint32_t j, Bound bound);
  [[nodiscard]] bool intersect(const Zone& other);
  /// Gives the clock any value.
  void release(uint32_t clock);
  /// Adds every value that waiting leads to.
  void delay();
  /// Adds every value from which waiting leads here.
  void undelay();
  /// Becomes the zone whose clock i has the value that `origins[i]` has in `source`.
  void assign(const Zone& source, std::span<const Origin> origins);
  /// Adds values that its own simulate, in such a way that there are finitely many results: Extra+ LU (Behrmann,
  /// Bouyer, Larsen and Pelánek 2006).
  void extrapolate(std::span<const Maxima> maxima);

  bool operator==(const Zone&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash state, const Zone& zone) {
    return Hash::combine(std::move(state), zone.bounds_);
  }

 private:
  Zone(uint32_t size, Bound each) : size_(size), bounds_(size * size, each) {}
  Bound& at(uint32_t i, uint32_t j) { return bounds_[i * size_ + j]; }
  /// Tightens row `i` by the paths that reach clock `through` within `toThrough`.
  void relax(uint32_t i, Bound toThrough, uint32_t through);

  uint32_t size_ = 0;
  std::vector<Bound> bounds_;
};

/// A union of zones of one size.
using Federation = std::vector<Zone>;

/// Adds the zone unless a member includes it, and drops the members that it includes. Returns whether it was added.
bool add(Federation& federation, Zone zone);
void subtract(Federation& federation, const Zone& zone);
Federation intersection(const Federation& federation, const Zone& zone);

}  // namespace fsmcheck::zones
