// Exact integer arithmetic as gates. A result is as wide as it needs to be, so nothing wraps.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/backend/circuit.hpp"
#include "term/term.hpp"

namespace fsmcheck {

/// Two's complement, lowest bit first. The last bit, the sign, stands for all further ones.
using Word = std::vector<Literal>;

class Words {
 public:
  static constexpr size_t kAnyWidth = SIZE_MAX;

  explicit Words(Circuit& circuit) : circuit_(circuit) {}

  static Word constant(Number value);
  /// The width of a word that holds every value of the range.
  static size_t widthOf(const Interval& range);
  /// Drops the bits that a value within `range` does not need.
  static Word fit(Word word, const Interval& range);
  /// Any value of a bounded range.
  Word fresh(const Interval& range);
  Literal isWithin(const Word& word, const Interval& range);

  /// With a `width`, only that many bits of the result are right.
  Word add(const Word& a, const Word& b, size_t width = kAnyWidth, Literal carry = Circuit::kFalse);
  Word subtract(const Word& a, const Word& b, size_t width = kAnyWidth);
  Word multiply(const Word& a, const Word& b, size_t width = kAnyWidth);
  Word negateIf(Literal condition, const Word& a);
  Word choose(Literal condition, const Word& then, const Word& otherwise);

  struct Division {
    Word quotient;
    Word remainder;
  };
  /// As FloorDivide and Modulo do.
  Division divide(const Word& a, const Word& b);

  Literal equal(const Word& a, const Word& b);
  Literal lessEqual(const Word& a, const Word& b);

  /// Its value in the model.
  Number value(const Word& word);

 private:
  Circuit& circuit_;
};

}  // namespace fsmcheck
