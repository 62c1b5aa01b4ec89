#include "solver/backend/words.hpp"

#include <algorithm>
#include <cstdlib>

namespace fsmcheck {
namespace {

constexpr Literal kTrue = Circuit::kTrue;
constexpr Literal kFalse = Circuit::kFalse;

Literal bit(const Word& word, size_t i) { return word[std::min(i, word.size() - 1)]; }

Word trimmed(Word word) {
  while (word.size() > 1 && word.back() == word[word.size() - 2]) word.pop_back();
  return word;
}

bool isConstant(const Word& word) {
  return std::all_of(word.begin(), word.end(), [](Literal literal) { return std::abs(literal) == kTrue; });
}

}  // namespace

Word Words::constant(Number value) {
  Word word;
  for (; value != 0 && value != -1; value = floorDivide(value, 2)) {
    word.push_back(modulo(value, 2).isTrue() ? kTrue : kFalse);
  }
  word.push_back(value == 0 ? kFalse : kTrue);
  return word;
}

size_t Words::widthOf(const Interval& range) {
  if (!range.isBounded()) return kAnyWidth;
  return std::max(constant(range.low->floor()).size(), constant(range.high->ceiling()).size());
}

Word Words::fit(Word word, const Interval& range) {
  const size_t width = widthOf(range);
  if (word.size() > width) word.resize(width);
  if (range.low && *range.low >= 0) word.back() = kFalse;
  return trimmed(std::move(word));
}

Word Words::fresh(const Interval& range) {
  Word word(widthOf(range));
  std::generate(word.begin(), word.end() - 1, [&] { return circuit_.fresh(); });
  word.back() = *range.low >= 0 ? kFalse : circuit_.fresh();
  circuit_.require({isWithin(word, range)});
  return word;
}

Literal Words::isWithin(const Word& word, const Interval& range) {
  return circuit_.all({lessEqual(constant(*range.low), word), lessEqual(word, constant(*range.high))});
}

Word Words::add(const Word& a, const Word& b, size_t width, Literal carry) {
  Word sum(std::min(width, std::max(a.size(), b.size()) + 1));
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] = circuit_.differ(circuit_.differ(bit(a, i), bit(b, i)), carry);
    if (i + 1 < sum.size()) carry = circuit_.majority(bit(a, i), bit(b, i), carry);
  }
  return trimmed(std::move(sum));
}

Word Words::subtract(const Word& a, const Word& b, size_t width) {
  Word inverse = b;
  for (Literal& literal : inverse) literal = -literal;
  return add(a, inverse, width, kTrue);
}

Word Words::multiply(const Word& a, const Word& b, size_t width) {
  if (isConstant(b) && !isConstant(a)) return multiply(b, a, width);
  width = std::min(width, a.size() + b.size());
  Word product = {kFalse};
  for (size_t i = 0; i < std::min(a.size(), width); ++i) {
    if (a[i] == kFalse) continue;
    Word row(i, kFalse);
    for (size_t j = 0; j < b.size() && i + j < width; ++j) row.push_back(circuit_.all({a[i], b[j]}));
    product = i + 1 == a.size() ? subtract(product, row, width) : add(product, row, width);
  }
  return product;
}

Word Words::negateIf(Literal condition, const Word& a) {
  return condition == kFalse ? a : choose(condition, subtract({kFalse}, a), a);
}

Word Words::choose(Literal condition, const Word& then, const Word& otherwise) {
  Word word(std::max(then.size(), otherwise.size()));
  for (size_t i = 0; i < word.size(); ++i) word[i] = circuit_.choose(condition, bit(then, i), bit(otherwise, i));
  return trimmed(std::move(word));
}

Words::Division Words::divide(const Word& a, const Word& b) {
  Word dividend = negateIf(a.back(), a);
  Word divisor = negateIf(b.back(), b);
  dividend.back() = divisor.back() = kFalse;
  // Long division of the magnitudes.
  Word quotient(dividend.size(), kFalse);
  Word remainder = {kFalse};
  for (size_t i = dividend.size() - 1; i-- > 0;) {
    remainder.insert(remainder.begin(), dividend[i]);
    quotient[i] = lessEqual(divisor, remainder);
    remainder = choose(quotient[i], subtract(remainder, divisor), remainder);
    remainder.resize(std::min(remainder.size(), divisor.size()));
    remainder.back() = kFalse;
  }
  const Literal negative = circuit_.differ(a.back(), b.back());
  const Literal roundsAway = circuit_.all({negative, circuit_.any({remainder.begin(), remainder.end()})});
  quotient = negateIf(negative, add(quotient, {roundsAway, kFalse}));
  if (roundsAway != kFalse) remainder = choose(roundsAway, subtract(divisor, remainder), remainder);
  const Literal defined = circuit_.any({b.begin(), b.end()});
  return {choose(defined, quotient, {kFalse}), choose(defined, negateIf(b.back(), remainder), {kFalse})};
}

Literal Words::equal(const Word& a, const Word& b) {
  Literals same(std::max(a.size(), b.size()));
  for (size_t i = 0; i < same.size(); ++i) same[i] = -circuit_.differ(bit(a, i), bit(b, i));
  return circuit_.all(std::move(same));
}

Literal Words::lessEqual(const Word& a, const Word& b) {
  Literal soFar = kTrue;
  for (size_t i = 0; i + 1 < std::max(a.size(), b.size()); ++i) soFar = circuit_.majority(-bit(a, i), bit(b, i), soFar);
  return circuit_.majority(a.back(), -b.back(), soFar);
}

Number Words::value(const Word& word) {
  Number value = circuit_.holds(word.back()) ? -1 : 0;
  for (size_t i = word.size() - 1; i-- > 0;) value = value * 2 + (circuit_.holds(word[i]) ? 1 : 0);
  return value;
}

}  // namespace fsmcheck
