// Folding, simplification and elimination, held to plain evaluation on seeded random terms.
#include "term/term.hpp"

#include <array>
#include <random>
#include <set>

#include "base/budget.hpp"
#include "support/catch.hpp"
#include "support/random_terms.hpp"
#include "term/eliminate.hpp"
#include "term/influence.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

using namespace fsmcheck;

namespace {

/// Every value of the first two variables, with the third at each multiple of `1 / parts`.
std::vector<Values> gridOf(int64_t parts) {
  std::vector<Values> all;
  for (int64_t x = -2; x <= 3; ++x) {
    for (int64_t y = 0; y <= 2; ++y) {
      for (int64_t z = -6 * parts; z <= 6 * parts; ++z) all.push_back({x, y, Number(z) / parts});
    }
  }
  return all;
}

}  // namespace

TEST_CASE("folding keeps the value, and the range holds it") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    const bool real = seed % 3 == 0;
    RandomTerms generator(seed, real ? Sort::Real : Sort::Int);
    const Sample sample = seed % 2 ? generator.number(3) : generator.condition(2);
    const auto grid = gridOf(real ? 2 : 1);
    CAPTURE(seed);
    REQUIRE(std::all_of(grid.begin(), grid.end(), [&](const Values& values) {
      const Number value = sample.value(values);
      return valueAt(sample.term, values) == value && sample.term.range().contains(value);
    }));
  }
}

TEST_CASE("the same holds of endless ranges and of numbers too large for a word") {
  const std::array<Interval, 5> ranges = {{{}, {0, {}}, {{}, -1}, {2, {}}, {-(int64_t{1} << 62), INT64_MAX}}};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    RandomTerms generator(seed, seed % 3 == 0 ? Sort::Real : Sort::Int,
                          {ranges[seed % 5], ranges[seed / 5 % 5], ranges[seed / 25 % 5]});
    const Sample sample = seed % 2 ? generator.number(3) : generator.condition(2);
    for (int round = 0; round < 10; ++round) {
      const Values values = generator.someValues();
      const Number value = sample.value(values);
      CAPTURE(seed, round);
      REQUIRE((valueAt(sample.term, values) == value && sample.term.range().contains(value)));
    }
  }
}

TEST_CASE("a term keeps its value where a leaf is said to have no influence") {
  int conditional = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomTerms generator(seed, Sort::Int);
    const Term term = (seed % 2 ? generator.number(3) : generator.condition(2)).term;
    const Term matters = mayInfluence(
        term.store(), {&term, 1}, [](Term leaf) { return leaf.index() == 1; },
        [](Term leaf) { return leaf.index() == 0; });
    conditional += matters.isConstant() ? 0 : 1;
    CAPTURE(seed);
    REQUIRE(std::ranges::all_of(leaves(matters, Role::State), [](Term leaf) { return leaf.index() == 0; }));
    REQUIRE(std::ranges::all_of(gridOf(1), [&](const Values& values) {
      return valueAt(matters, values).isTrue() || valueAt(term, values) == valueAt(term, {values[0], 0, values[2]});
    }));
  }
  CHECK(conditional > 10);
}

TEST_CASE("simplifying keeps the value wherever the context holds") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const bool real = seed % 3 == 0;
    RandomTerms generator(seed, real ? Sort::Real : Sort::Int);
    const Term context = generator.condition(0).term && generator.condition(1).term;
    const Term condition = generator.condition(1).term && generator.condition(static_cast<int>(seed % 2)).term;
    const Term simple = simplifyGiven(condition, context);
    const auto grid = gridOf(real ? 2 : 1);
    CAPTURE(seed);
    REQUIRE(std::all_of(grid.begin(), grid.end(), [&](const Values& values) {
      return !valueAt(context, values).isTrue() || valueAt(simple, values) == valueAt(condition, values);
    }));
  }
}

TEST_CASE("a guard shows that an assignment stays in range") {
  Terms store;
  const Term x = store.leaf(Role::State, 0, Sort::Int, {0, 3});
  const Term y = store.leaf(Role::State, 1, Sort::Int, {0, 3});
  const Term next = x + store.integer(1);
  const auto leaves = [&](Term value) { return !within(value, x.range()); };
  CHECK(simplifyGiven(leaves(next), less(x, store.integer(3))).isFalse());
  CHECK(simplifyGiven(leaves(next), !equal(x, 3)).isFalse());
  CHECK(simplifyGiven(leaves(next), less(x, y)).isFalse());
  CHECK(simplifyGiven(leaves(ite(less(next, y), next, y)), store.boolean(true)).isFalse());
  CHECK_FALSE(simplifyGiven(leaves(next), lessEqual(x, y)).isConstant());
}

TEST_CASE("eliminating an integer agrees with trying each value") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomTerms generator(seed, Sort::Int);
    const Term condition = generator.condition(2).term && generator.condition(1).term;
    const Term eliminated = exists({&generator.variables[2], 1}, condition);
    const auto grid = gridOf(1);
    CAPTURE(seed);
    for (auto row = grid.begin(); row != grid.end(); row += 13) {
      const bool some = std::any_of(row, row + 13, [&](const Values& v) { return valueAt(condition, v).isTrue(); });
      REQUIRE(valueAt(eliminated, *row).isTrue() == some);
    }
  }
}

TEST_CASE("test points make linear conditions come out in every way that any value does") {
  constexpr unsigned kSeeds = 1500;
  unsigned complete = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const bool real = seed % 4 == 0;
    RandomTerms generator(seed, real ? Sort::Real : Sort::Int,
                          {{{-20, 20}, {0, 2}, seed % 3 == 0 ? Interval{-30, 30} : Interval{}}});
    generator.isLinear = true;
    const std::array conditions = {generator.condition(3).term, generator.condition(2).term};
    const TestPoints points = testPoints(generator.variables[2], conditions);
    if (!points.complete) continue;
    ++complete;
    Values values = generator.someValues();
    const auto outcomeAt = [&](const Number& value) {
      values[2] = value;
      return std::pair(valueAt(conditions[0], values).isTrue(), valueAt(conditions[1], values).isTrue());
    };
    std::set<std::pair<bool, bool>> outcomes;
    for (const Term point : points.values) {
      const Number value = valueAt(point, values);
      REQUIRE((real || value.isInteger()));
      if (generator.variables[2].range().contains(value)) outcomes.insert(outcomeAt(value));
    }
    for (int64_t count = -90; count <= 90; ++count) {
      const Number value = Number(count) / (real ? 6 : 1);
      CAPTURE(seed, count);
      if (generator.variables[2].range().contains(value)) REQUIRE(outcomes.contains(outcomeAt(value)));
    }
  }
  CHECK(complete > kSeeds * 9 / 10);
}

TEST_CASE("integers that are tied together with coefficients are eliminated exactly") {
  std::mt19937 random(1);
  for (uint32_t round = 0; round < 60; ++round) {
    Terms store;
    const Term total = store.leaf(Role::State, 0, Sort::Int);
    std::vector<Term> counts;
    std::vector<Term> demands;
    Term sum = store.integer(0);
    std::set<Number> sums = {0};
    for (uint32_t i = 0; i < 2 + round % 2; ++i) {
      // The limits are conditions rather than ranges, so that the values cannot be listed.
      const Term count = counts.emplace_back(store.leaf(Role::Input, i, Sort::Int));
      const int64_t coefficient = static_cast<int64_t>(random() % (round % 2 == 0 ? 20 : 8)) - 3;
      demands.push_back(within(count, {0, 4}));
      sum = sum + store.integer(coefficient) * count;
      for (const Number& earlier : std::set(sums)) {
        for (int64_t value = 1; value <= 4; ++value) sums.insert(earlier + coefficient * value);
      }
    }
    const bool isExact = round % 4 != 0;
    demands.push_back(isExact ? equal(sum, total) : within(sum - total, {0, 1}));
    CAPTURE(round);
    const Term payable = exists(counts, store.all(demands));
    for (int64_t value = -40; value <= 80; ++value) {
      CAPTURE(value);
      REQUIRE(valueAt(payable, {value}).isTrue() == (sums.contains(value) || (!isExact && sums.contains(value + 1))));
    }
  }
}

TEST_CASE("an equation does not pass a product on from a leaf that can be listed to one that cannot") {
  Terms store;
  const std::array inputs = {store.leaf(Role::Input, 0, Sort::Int, {0, 100}), store.leaf(Role::Input, 1, Sort::Int)};
  const Term area = store.leaf(Role::State, 0, Sort::Int);
  const Term isSquare = exists(inputs, equal(inputs[0], inputs[1]) && equal(inputs[0] * inputs[0], area));
  CHECK(valueAt(isSquare, {49}).isTrue());
  CHECK_FALSE(valueAt(isSquare, {50}).isTrue());
}

TEST_CASE("eliminating a real tells strict from weak bounds") {
  Terms store;
  const Term score = store.leaf(Role::Input, 0, Sort::Real, {0, 1});
  const Term limit = store.leaf(Role::State, 0, Sort::Real, {0, 2});
  const Term above = exists({&score, 1}, less(limit, score) && less(score, store.integer(1)));
  CHECK(valueAt(above, {Number(99) / 100}).isTrue());
  CHECK_FALSE(valueAt(above, {1}).isTrue());
  CHECK(valueAt(exists({&score, 1}, lessEqual(limit, score)), {1}).isTrue());
  CHECK_THROWS_AS(exists({&score, 1}, equal(score * score, limit)), Undecided);
}

TEST_CASE("eliminating an integer handles real limits and long periods") {
  Terms store;
  const Term n = store.leaf(Role::Input, 0, Sort::Int, {0, 5000});
  const Term limit = store.leaf(Role::State, 0, Sort::Real);
  const Term affordable = exists({&n, 1}, less(store.integer(0), n) && lessEqual(n * store.integer(2), limit));
  CHECK(valueAt(affordable, {2}).isTrue());
  CHECK_FALSE(valueAt(affordable, {Number(19) / 10}).isTrue());

  const Term low = store.leaf(Role::State, 0, Sort::Int);
  const Term high = store.leaf(Role::State, 1, Sort::Int);
  const Term remainder = modulo(n + store.integer(3), store.integer(1000));
  const Term wanted = GENERATE(true, false) ? equal(remainder, 7) : less(store.integer(990), remainder);
  const Term between = less(low, n) && less(n, high) && wanted;
  const Term eliminated = exists({&n, 1}, between);
  for (const int64_t from : {-5, 3, 4, 5, 987, 995, 996, 1003, 4004, 4995}) {
    for (const int64_t width : {1, 2, 3, 500, 991, 992, 1000, 1001}) {
      bool some = false;
      for (int64_t value = std::max<int64_t>(from + 1, 0); value < from + width && value <= 5000; ++value) {
        some |= evaluate(wanted, [&](Term) { return Number(value); }).isTrue();
      }
      CAPTURE(from, width);
      CHECK(valueAt(eliminated, {from, from + width}).isTrue() == some);
    }
  }
}
