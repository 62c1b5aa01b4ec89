#include "term/interval.hpp"

#include <algorithm>

namespace fsmcheck {
namespace {

bool isNonNegative(const Interval& a) { return a.low && *a.low >= 0; }

}  // namespace

Interval hull(const Interval& a, const Interval& b) {
  return {a.low && b.low ? std::min(a.low, b.low) : std::nullopt,
          a.high && b.high ? std::max(a.high, b.high) : std::nullopt};
}

Interval intersect(const Interval& a, const Interval& b) {
  return {std::max(a.low, b.low), a.high && b.high ? std::min(a.high, b.high) : std::max(a.high, b.high)};
}

Interval operator+(const Interval& a, const Interval& b) {
  Interval sum;
  if (a.low && b.low) sum.low = *a.low + *b.low;
  if (a.high && b.high) sum.high = *a.high + *b.high;
  return sum;
}

Interval operator*(const Number& factor, const Interval& a) {
  if (factor == 0) return {0, 0};
  Interval product;
  if (a.low) product.low = factor * *a.low;
  if (a.high) product.high = factor * *a.high;
  if (factor < 0) std::swap(product.low, product.high);
  return product;
}

Interval operator*(const Interval& a, const Interval& b) {
  // Repeated squaring would double the length of the ends each time, so very long ones are let go.
  const auto isModest = [](const Interval& i) {
    constexpr double kLargest = 1e150;
    const auto fits = [](const Number& n) {
      return std::abs(n.numerator().approximate()) < kLargest && n.denominator().approximate() < kLargest;
    };
    return i.low && i.high && fits(*i.low) && fits(*i.high);
  };
  if (isModest(a) && isModest(b)) return hull(*a.low * b, *a.high * b);
  if (isNonNegative(a) && isNonNegative(b)) return {0, std::nullopt};
  return {};
}

Interval operator/(const Interval& a, const Interval& b) {
  if (b.contains(0)) return isNonNegative(a) && isNonNegative(b) ? Interval{0, std::nullopt} : Interval{};
  const auto inverse = [](const std::optional<Number>& end) { return end ? Number(1) / *end : Number(0); };
  return a * Interval{inverse(b.high), inverse(b.low)};
}

Interval floorDivide(const Interval& a, const Interval& b) {
  // An integer divisor is 0, which gives 0, or at least 1 in size.
  Interval quotient = b.contains(0) ? a * Interval{isNonNegative(b) ? 0 : -1, 1} : a / b;
  if (quotient.low) quotient.low = quotient.low->floor();
  if (quotient.high) quotient.high = quotient.high->floor();
  return quotient;
}

Interval modulo(const Interval& a, const Interval& b) {
  Interval remainder;
  if (b.low) remainder.low = std::min<Number>(*b.low + 1, 0);
  if (b.high) remainder.high = std::max<Number>(*b.high - 1, 0);
  return isNonNegative(a) ? intersect(remainder, {std::nullopt, a.high}) : remainder;
}

}  // namespace fsmcheck
