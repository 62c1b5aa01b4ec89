// Exact rational numbers that cost little more than a machine word while they are small integers.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace fsmcheck {

/// A truth value is 0 or 1. Arithmetic throws Undecided rather than make a number of more than a million bits.
class Number {
 public:
  Number() = default;
  Number(int64_t value) : small_(value) {}

  /// Reads `-12`, `0.82`, `1e-3` or `1/3`.
  static std::optional<Number> parse(std::string_view text);

  /// Whether it is an integer that fits `int64_t`, which `small()` then gives.
  bool isSmall() const { return !large_; }
  int64_t small() const { return small_; }
  bool isInteger() const;
  bool isTrue() const { return large_ || small_ != 0; }
  int sign() const;
  Number floor() const;
  Number ceiling() const { return -(-*this).floor(); }
  Number numerator() const;
  Number denominator() const;
  double approximate() const;
  size_t hash() const;
  /// A decimal where that is exact, else a fraction.
  std::string toString() const;

  friend Number operator+(const Number& a, const Number& b) {
    int64_t sum = 0;
    if (a.isSmall() && b.isSmall() && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
    return addLarge(a, b);
  }
  friend Number operator*(const Number& a, const Number& b) {
    int64_t product = 0;
    if (a.isSmall() && b.isSmall() && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
    return multiplyLarge(a, b);
  }
  friend Number operator-(const Number& a) { return a * Number(-1); }
  friend Number operator-(const Number& a, const Number& b) { return a + -b; }
  /// Each division gives 0 for a divisor of 0. That is a fault, which is raised elsewhere; the value is never used.
  friend Number operator/(const Number& a, const Number& b);
  friend Number floorDivide(const Number& a, const Number& b);
  /// Takes the sign of the divisor.
  friend Number modulo(const Number& a, const Number& b);

  friend std::strong_ordering operator<=>(const Number& a, const Number& b) {
    return a.isSmall() && b.isSmall() ? a.small_ <=> b.small_ : compareLarge(a, b) <=> 0;
  }
  friend bool operator==(const Number& a, const Number& b) { return std::is_eq(a <=> b); }

  template <class Hash>
  friend Hash AbslHashValue(Hash state, const Number& number) {
    return Hash::combine(std::move(state), number.hash());
  }

 private:
  struct Large;
  static Number addLarge(const Number& a, const Number& b);
  static Number multiplyLarge(const Number& a, const Number& b);
  static int compareLarge(const Number& a, const Number& b);

  int64_t small_ = 0;
  std::shared_ptr<const Large> large_;
};

}  // namespace fsmcheck
