// Folding, simplification and elimination, held to plain evaluation on seeded random terms.
#include "term/term.hpp"

#include <array>
#include <functional>
#include <random>

#include "base/budget.hpp"
#include "support/catch.hpp"
#include "term/eliminate.hpp"
#include "term/linear.hpp"
#include "term/walk.hpp"

using namespace fsmcheck;

namespace {

using Values = std::array<Number, 3>;

/// A folded term beside the same expression unfolded.
struct Sample {
  Term term;
  std::function<Number(const Values&)> value;
};

class Generator {
 public:
  explicit Generator(unsigned seed, Sort third) : random_(seed) {
    variables = {store.leaf(Role::State, 0, Sort::Int, {-2, 3}), store.leaf(Role::State, 1, Sort::Int, {0, 2}),
                 store.leaf(Role::State, 2, third, {-6, 6})};
  }

  Sample number(int depth, bool whole = false) {
    if (depth == 0 || pick(4) == 0) {
      const size_t index = pick(whole && variables[2].sort() == Sort::Real ? 2 : 3);
      if (pick(3) > 0) return {variables[index], [index](const Values& values) { return values[index]; }};
      const int64_t constant = static_cast<int64_t>(pick(9)) - 4;
      return {store.integer(constant), [constant](const Values&) { return Number(constant); }};
    }
    const auto next = [&] { return number(depth - 1, whole); };
    switch (pick(whole ? 7 : 8)) {
      case 0: return combine(Op::Ite, {condition(depth - 1), next(), next()});
      case 1: return combine(Op::Select, {number(depth - 1, true), next(), next(), next()});
      case 2: return combine(Op::Multiply, {next(), next()});
      case 3: return combine(pick(2) ? Op::Modulo : Op::FloorDivide, {number(depth - 1, true), number(0, true)});
      case 7: return combine(Op::Divide, {next(), next()});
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

  /// Every value of the first two variables, with the third at each multiple of `1 / parts`.
  static std::vector<Values> grid(int64_t parts) {
    std::vector<Values> all;
    for (int64_t x = -2; x <= 3; ++x) {
      for (int64_t y = 0; y <= 2; ++y) {
        for (int64_t z = -6 * parts; z <= 6 * parts; ++z) all.push_back({x, y, Number(z) / parts});
      }
    }
    return all;
  }

  Terms store;
  std::array<Term, 3> variables;

 private:
  size_t pick(size_t count) { return random_() % count; }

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

Number valueAt(Term term, const Values& values) {
  return evaluate(term, [&](Term leaf) { return values[leaf.index()]; });
}

}  // namespace

TEST_CASE("folding keeps the value, and the range holds it") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    const bool real = seed % 3 == 0;
    Generator generator(seed, real ? Sort::Real : Sort::Int);
    const Sample sample = seed % 2 ? generator.number(3) : generator.condition(2);
    const auto grid = Generator::grid(real ? 2 : 1);
    CAPTURE(seed);
    REQUIRE(std::all_of(grid.begin(), grid.end(), [&](const Values& values) {
      const Number value = sample.value(values);
      return valueAt(sample.term, values) == value && sample.term.range().contains(value);
    }));
  }
}

TEST_CASE("simplifying keeps the value wherever the context holds") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const bool real = seed % 3 == 0;
    Generator generator(seed, real ? Sort::Real : Sort::Int);
    const Term context = generator.condition(0).term && generator.condition(1).term;
    const Term condition = generator.condition(1).term && generator.condition(static_cast<int>(seed % 2)).term;
    const Term simple = simplifyGiven(condition, context);
    const auto grid = Generator::grid(real ? 2 : 1);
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
    Generator generator(seed, Sort::Int);
    const Term condition = generator.condition(2).term && generator.condition(1).term;
    const Term eliminated = exists({&generator.variables[2], 1}, condition);
    const auto grid = Generator::grid(1);
    CAPTURE(seed);
    for (auto row = grid.begin(); row != grid.end(); row += 13) {
      const bool some = std::any_of(row, row + 13, [&](const Values& v) { return valueAt(condition, v).isTrue(); });
      REQUIRE(valueAt(eliminated, *row).isTrue() == some);
    }
  }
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
