#include "term/number.hpp"

#include <algorithm>
#include <charconv>

#include <gmpxx.h>

#include "base/budget.hpp"

namespace fsmcheck {

struct Number::Large {
  static constexpr size_t kMaxLimbs = 1'000'000 / GMP_NUMB_BITS;

  mpq_class value;

  static mpq_class of(const Number& number) {
    return number.large_ ? number.large_->value : mpq_class(static_cast<long>(number.small_));
  }

  static Number make(mpq_class value) {
    if (value.get_den() == 1 && value.get_num().fits_slong_p()) return value.get_num().get_si();
    const size_t limbs = mpz_size(value.get_num_mpz_t()) + mpz_size(value.get_den_mpz_t());
    if (limbs > kMaxLimbs) throw Undecided("a number has grown past a million bits");
    Budget::tick(static_cast<int64_t>(limbs));
    Number number;
    number.large_ = std::make_shared<const Large>(Large{std::move(value)});
    return number;
  }
};

namespace {

bool isDigits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return c >= '0' && c <= '9'; });
}

mpz_class powerOfTen(unsigned long exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

/// Removes the first of `marks`, and what follows, from `text`, and gives what followed.
std::optional<std::string_view> cutAt(std::string_view& text, const char* marks) {
  const size_t at = text.find_first_of(marks);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = text.substr(at + 1);
  text = text.substr(0, at);
  return rest;
}

std::optional<int64_t> parseSmall(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<Number> Number::parse(std::string_view text) {
  constexpr int64_t kMaxDigits = 10'000;
  if (const auto small = parseSmall(text)) return Number(*small);
  if (text.size() > kMaxDigits) return std::nullopt;

  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  const std::string_view divisor = cutAt(text, "/").value_or("1");
  std::string_view power = cutAt(text, "eE").value_or("0");
  if (power.starts_with('+')) power.remove_prefix(1);
  const std::string_view fraction = cutAt(text, ".").value_or("");
  const std::string digits = std::string(text).append(fraction);
  const auto written = parseSmall(power);
  if (!isDigits(digits) || !isDigits(divisor) || !written || *written > kMaxDigits || *written < -kMaxDigits) {
    return std::nullopt;
  }

  mpz_class above(digits, 10);
  mpz_class below(std::string(divisor), 10);
  if (below == 0) return std::nullopt;
  const int64_t exponent = *written - static_cast<int64_t>(fraction.size());
  (exponent < 0 ? below : above) *= powerOfTen(std::abs(exponent));
  mpq_class value(above, below);
  value.canonicalize();
  return Large::make(negative ? -value : value);
}

bool Number::isInteger() const { return !large_ || large_->value.get_den() == 1; }

int Number::sign() const { return large_ ? sgn(large_->value) : int{small_ > 0} - int{small_ < 0}; }

Number Number::floor() const {
  if (isInteger()) return *this;
  mpz_class quotient;
  mpz_fdiv_q(quotient.get_mpz_t(), large_->value.get_num_mpz_t(), large_->value.get_den_mpz_t());
  return Large::make(quotient);
}

Number Number::numerator() const { return large_ ? Large::make(large_->value.get_num()) : *this; }

Number Number::denominator() const { return large_ ? Large::make(large_->value.get_den()) : 1; }

double Number::approximate() const { return large_ ? large_->value.get_d() : static_cast<double>(small_); }

size_t Number::hash() const {
  if (!large_) return small_;
  constexpr unsigned long kPrime = 4294967291;
  return mpz_fdiv_ui(large_->value.get_num_mpz_t(), kPrime) << 32 | mpz_fdiv_ui(large_->value.get_den_mpz_t(), kPrime);
}

std::string Number::toString() const {
  if (!large_) return std::to_string(small_);
  const mpq_class& value = large_->value;
  mpz_class rest = value.get_den();
  const auto remove = [&](int factor) {
    return mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), mpz_class(factor).get_mpz_t());
  };
  const size_t twos = remove(2);
  const size_t places = std::max<size_t>(twos, remove(5));
  if (rest != 1 || places == 0) return value.get_str();

  std::string digits = mpz_class(abs(value.get_num()) * powerOfTen(places) / value.get_den()).get_str();
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  digits.insert(digits.size() - places, 1, '.');
  return sign() < 0 ? "-" + digits : digits;
}

Number Number::addLarge(const Number& a, const Number& b) { return Large::make(Large::of(a) + Large::of(b)); }

Number Number::multiplyLarge(const Number& a, const Number& b) { return Large::make(Large::of(a) * Large::of(b)); }

int Number::compareLarge(const Number& a, const Number& b) {
  if (a.large_ && b.large_) return cmp(a.large_->value, b.large_->value);
  return a.large_ ? cmp(a.large_->value, static_cast<long>(b.small_))
                  : cmp(static_cast<long>(a.small_), b.large_->value);
}

Number operator/(const Number& a, const Number& b) {
  if (b.sign() == 0) return 0;
  if (b == 1 || b == -1) return a * b;
  return Number::Large::make(Number::Large::of(a) / Number::Large::of(b));
}

Number floorDivide(const Number& a, const Number& b) {
  if (!a.isSmall() || !b.isSmall() || b.small_ <= 0) return (a / b).floor();
  return a.small_ / b.small_ - int{a.small_ % b.small_ < 0};
}

Number modulo(const Number& a, const Number& b) { return b.sign() == 0 ? 0 : a - b * floorDivide(a, b); }

}  // namespace fsmcheck
