// Numbers as bits. Each term gets just the bits that its range needs.
#include <stdexcept>

#include <absl/container/node_hash_map.h>

#include "solver/backend/backends.hpp"
#include "solver/backend/sat_solver.hpp"
#include "solver/backend/words.hpp"

namespace fsmcheck {
namespace {

/// Dividing integers gives a real even in a finite system. The denominator is positive, and empty for 1.
struct Fraction {
  Word numerator;
  Word denominator;
};

class BitSolver final : public SatSolver, public Netlist {
 public:
  BitSolver(const Budget& budget, Workload workload) : SatSolver(budget, workload), words_(circuit_) {}

  void define(Term leaf, Term value) override {
    if (value.sort() == Sort::Real) return add(equal(leaf, value));
    const Literal literal = encode(value);
    literals_[leaf] = literal;
    if (leaf.sort() != Sort::Bool) numbers_[leaf] = {Words::fit(numbers_.at(value).numerator, leaf.range())};
  }

  Literal literalOf(Term condition) override { return encode(condition); }

  Word bitsOf(Term leaf) override {
    const Literal literal = encode(leaf);
    return leaf.sort() == Sort::Bool ? Word{literal, Circuit::kFalse} : numbers_.at(leaf).numerator;
  }

  Literal isInRange(Term leaf) override {
    return leaf.sort() == Sort::Bool ? Circuit::kTrue : words_.isWithin(bitsOf(leaf), leaf.range());
  }

  std::vector<Gate> gates() const override { return circuit_.gates(); }

 private:
  void encodeNumber(Term number) override {
    const bool whole = number.sort() == Sort::Int;
    Fraction value = compute(number, whole ? Words::widthOf(number.range()) : Words::kAnyWidth);
    if (whole) value.numerator = Words::fit(std::move(value.numerator), number.range());
    numbers_[number] = std::move(value);
  }

  Literal encodeComparison(Term comparison) override {
    const Fraction& a = numbers_.at(comparison[0]);
    const Fraction& b = numbers_.at(comparison[1]);
    const Word left = scaled(a.numerator, b.denominator);
    const Word right = scaled(b.numerator, a.denominator);
    if (comparison.op() == Op::Equal) return words_.equal(left, right);
    return comparison.op() == Op::Less ? -words_.lessEqual(right, left) : words_.lessEqual(left, right);
  }

  Number valueOfNumber(Term leaf) override { return words_.value(numbers_.at(leaf).numerator); }

  Word scaled(const Word& a, const Word& b) { return a.empty() ? b : b.empty() ? a : words_.multiply(a, b); }

  Fraction compute(Term term, size_t width) {
    const auto operand = [&](size_t i) -> const Fraction& { return numbers_.at(term[i]); };
    switch (term.op()) {
      case Op::Constant:
        if (term.value().isInteger()) return {Words::constant(term.value())};
        return {Words::constant(term.value().numerator()), Words::constant(term.value().denominator())};
      case Op::Leaf:
        if (term.sort() == Sort::Real || !term.range().isBounded()) throw Undecided("a number has no bounds");
        return {words_.fresh(term.range())};
      case Op::Ite: return choose(literals_[term[0]], operand(1), operand(2));
      case Op::Add: return sum(term.operands(), width);
      case Op::Multiply:
        return {words_.multiply(operand(0).numerator, operand(1).numerator, width),
                scaled(operand(0).denominator, operand(1).denominator)};
      case Op::Divide: return divide(operand(0), operand(1));
      case Op::FloorDivide:
        return {words_.divide(operand(0).numerator, scaled(operand(1).numerator, operand(0).denominator)).quotient};
      case Op::Modulo: return {words_.divide(operand(0).numerator, operand(1).numerator).remainder};
      default: throw std::logic_error("a solver was given an operation that it does not know");
    }
  }

  Fraction sum(std::span<const Term> terms, size_t width) {
    if (terms.size() == 1) return numbers_.at(terms[0]);
    const Fraction a = sum(terms.first(terms.size() / 2), width);
    const Fraction b = sum(terms.subspan(terms.size() / 2), width);
    if (a.denominator == b.denominator) return {words_.add(a.numerator, b.numerator, width), a.denominator};
    return {words_.add(scaled(a.numerator, b.denominator), scaled(b.numerator, a.denominator)),
            scaled(a.denominator, b.denominator)};
  }

  Fraction choose(Literal condition, const Fraction& then, const Fraction& otherwise) {
    Fraction chosen = {words_.choose(condition, then.numerator, otherwise.numerator), then.denominator};
    if (then.denominator != otherwise.denominator) {
      const Word one = Words::constant(1);
      chosen.denominator = words_.choose(condition, scaled(one, then.denominator), scaled(one, otherwise.denominator));
    }
    return chosen;
  }

  Fraction divide(const Fraction& a, const Fraction& b) {
    const Literal negative = b.numerator.back();
    const Fraction quotient = {words_.negateIf(negative, scaled(a.numerator, b.denominator)),
                               words_.negateIf(negative, scaled(b.numerator, a.denominator))};
    const Word zero = Words::constant(0);
    return choose(words_.equal(b.numerator, zero), {zero}, quotient);
  }

  Words words_;
  absl::node_hash_map<Term, Fraction> numbers_;
};

}  // namespace

std::unique_ptr<Netlist> makeNetlist(const Budget& budget) {
  return std::make_unique<BitSolver>(budget, Workload::ManyEasy);
}

std::unique_ptr<Solver> makeBitSolver(const Budget& budget, Workload workload) {
  return std::make_unique<BitSolver>(budget, workload);
}

}  // namespace fsmcheck
