// Seeded random terms over three variables, with every operation.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <vector>

#include "term/walk.hpp"

namespace fsmcheck {

using Values = std::array<Number, 3>;

inline Number valueAt(Term term, const Values& values) {
  return evaluate(term, [&](Term leaf) { return values[leaf.index()]; });
}

/// A folded term beside the same expression unfolded.
struct Sample {
  Term term;
  std::function<Number(const Values&)> value;
};

class RandomTerms {
 public:
  /// The first two variables are Ints.
  RandomTerms(unsigned seed, Sort third, const std::array<Interval, 3>& ranges = {{{-2, 3}, {0, 2}, {-6, 6}}})
      : random_(seed) {
    for (uint32_t i = 0; i < 3; ++i) variables[i] = store.leaf(Role::State, i, i == 2 ? third : Sort::Int, ranges[i]);
  }

  Sample number(int depth, bool whole = false) {
    if (depth == 0 || pick(4) == 0) {
      const size_t index = pick(whole && variables[2].sort() == Sort::Real ? 2 : 3);
      if (pick(3) == 0) return constant();
      return {variables[index], [index](const Values& values) { return values[index]; }};
    }
    const auto next = [&] { return number(depth - 1, whole); };
    const auto factor = [&](int most, bool isWhole) { return isLinear ? constant() : number(most, isWhole); };
    switch (pick(whole ? 7 : 8)) {
      case 0: return combine(Op::Ite, {condition(depth - 1), next(), next()});
      case 1: return combine(Op::Select, {number(depth - 1, true), next(), next(), next()});
      case 2: return combine(Op::Multiply, {next(), factor(depth - 1, whole)});
      case 3: return combine(pick(2) ? Op::Modulo : Op::FloorDivide, {number(depth - 1, true), factor(0, true)});
      case 7: return combine(Op::Divide, {next(), factor(depth - 1, whole)});
      default: return combine(Op::Add, {next(), next()});
    }
  }

  Sample condition(int depth) {
    const auto next = [&] { return condition(depth - 1); };
    switch (depth == 0 ? 9 : pick(9)) {
      case 0: return combine(Op::Not, {next()});
      case 1: return combine(Op::And, {next(), next(), next()});
      case 2: return combine(Op::Or, {next(), next()});
      case 3: return combine(Op::Equal, {next(), next()});
      case 4: return combine(Op::Ite, {next(), next(), next()});
      default: return combine(std::array{Op::Equal, Op::LessEqual, Op::Less}[pick(3)], {number(depth), number(0)});
    }
  }

  /// Each is near 0, near a size at which words overflow, or at an end of its range.
  Values someValues() {
    Values values;
    for (size_t i = 0; i < values.size(); ++i) {
      const Number landmark = std::array<Number, 6>{0, 0, 0, int64_t{1} << 31, int64_t{1} << 62, INT64_MAX}[pick(6)];
      const Number offset = Number(static_cast<int64_t>(pick(13)) - 6) / (variables[i].sort() == Sort::Real ? 3 : 1);
      const Number value = (pick(2) ? landmark : -landmark) + offset;
      const auto& [low, high] = variables[i].range();
      values[i] = std::clamp(value, low.value_or(std::min(value, high.value_or(value))),
                             high.value_or(std::max(value, low.value_or(value))));
    }
    return values;
  }

  Terms store;
  std::array<Term, 3> variables;
  bool isLinear = false;  // Whether it multiplies and divides by constants only.

 private:
  size_t pick(size_t count) { return random_() % count; }

  Sample constant() {
    const int64_t value = static_cast<int64_t>(pick(9)) - 4;
    return {store.integer(value), [value](const Values&) { return Number(value); }};
  }

  Sample combine(Op op, const std::vector<Sample>& operands) {
    std::vector<Term> terms;
    terms.reserve(operands.size());
    for (const Sample& operand : operands) terms.push_back(operand.term);
    return {store.make(op, terms), [op, operands](const Values& values) {
              std::vector<Number> numbers;
              numbers.reserve(operands.size());
              for (const Sample& operand : operands) numbers.push_back(operand.value(values));
              return compute(op, numbers);
            }};
  }

  std::mt19937 random_;
};

}  // namespace fsmcheck
