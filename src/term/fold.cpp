// The rules by which terms fold as they are made. Sums and comparisons take one normal form, so that `x > 3` is the
// negation of `x <= 3` and of `x + 1 < 5`.
#include <algorithm>
#include <array>
#include <stdexcept>

#include <absl/container/inlined_vector.h>

#include "term/interval.hpp"
#include "term/linear.hpp"
#include "term/term.hpp"
#include "term/walk.hpp"

namespace fsmcheck {
namespace {

bool byId(Term a, Term b) { return a.id() < b.id(); }

Term predicate(Op op, std::vector<Term> operands) {
  Terms& store = operands[0].store();
  return store.intern(op, Sort::Bool, std::move(operands), {0, 1});
}

Term valued(Op op, Sort sort, std::vector<Term> operands, Interval range) {
  Terms& store = operands[0].store();
  if (range.low && range.low == range.high) return store.constant(sort, *range.low);
  return store.intern(op, sort, std::move(operands), std::move(range));
}

Term negation(Term a) {
  if (a.isConstant()) return a.store().boolean(a.isFalse());
  return a.op() == Op::Not ? a[0] : predicate(Op::Not, {a});
}

/// And or Or. In what follows a literal "holds" if it has the value that does not decide the whole.
Term junction(Terms& store, Op op, std::span<const Term> operands) {
  const bool neutral = op == Op::And;
  std::vector<Term> items;
  for (const Term operand : operands) {
    if (operand == store.boolean(!neutral)) return operand;
    if (operand.op() == op) {
      items.insert(items.end(), operand.operands().begin(), operand.operands().end());
    } else if (!operand.isConstant()) {
      items.push_back(operand);
    }
  }
  std::sort(items.begin(), items.end(), byId);
  items.erase(std::unique(items.begin(), items.end()), items.end());
  if (items.size() < 2) return items.empty() ? store.boolean(neutral) : items[0];

  const auto atomOf = [](Term item) { return item.op() == Op::Not ? item[0] : item; };
  const auto pinsValue = [&](Term item) { return atomOf(item).op() == Op::Equal && atomOf(item)[1].isConstant(); };
  const auto holdsAtom = [&](Term item) { return (item.op() != Op::Not) == neutral; };
  absl::InlinedVector<Term, 8> pinned;  // What the literals that hold make equal to a constant.
  for (const Term item : items) {
    if (item.op() == Op::Not && std::binary_search(items.begin(), items.end(), item[0], byId)) {
      return store.boolean(!neutral);
    }
    if (pinsValue(item) && holdsAtom(item)) pinned.push_back(atomOf(item)[0]);
  }
  std::sort(pinned.begin(), pinned.end(), byId);
  if (std::adjacent_find(pinned.begin(), pinned.end()) != pinned.end()) return store.boolean(!neutral);
  std::erase_if(items, [&](Term item) {
    return pinsValue(item) && !holdsAtom(item) &&
           std::binary_search(pinned.begin(), pinned.end(), atomOf(item)[0], byId);
  });
  return items.size() == 1 ? items[0] : predicate(op, std::move(items));
}

Term choice(Term condition, Term then, Term otherwise) {
  if (condition.isConstant()) return condition.isTrue() ? then : otherwise;
  if (condition.op() == Op::Not) return choice(condition[0], otherwise, then);
  if (then.op() == Op::Ite && then[0] == condition) then = then[1];
  if (otherwise.op() == Op::Ite && otherwise[0] == condition) otherwise = otherwise[2];
  if (then == otherwise) return then;
  if (then.isConstant() && then.sort() == Sort::Bool) {
    return then.isTrue() ? condition || otherwise : !condition && otherwise;
  }
  if (otherwise.isConstant() && otherwise.sort() == Sort::Bool) {
    return otherwise.isTrue() ? !condition || then : condition && then;
  }
  return valued(Op::Ite, std::max(then.sort(), otherwise.sort()), {condition, then, otherwise},
                hull(then.range(), otherwise.range()));
}

Term selection(std::span<const Term> operands) {
  const Term index = operands[0];
  const auto options = operands.subspan(1);
  const auto count = static_cast<int64_t>(options.size());
  if (index.isConstant()) return options[Interval{0, count - 1}.contains(index.value()) ? index.value().small() : 0];
  if (std::all_of(options.begin(), options.end(), [&](Term option) { return option == options[0]; })) return options[0];
  if (count == 2) return choice(equal(index, 1), options[1], options[0]);
  Sort sort = Sort::Bool;
  Interval range = options[0].range();
  for (const Term option : options) {
    sort = std::max(sort, option.sort());
    range = hull(range, option.range());
  }
  return valued(Op::Select, sort, {operands.begin(), operands.end()}, std::move(range));
}

Term equivalence(Term a, Term b) {
  if (a == b) return a.store().boolean(true);
  if (a.isConstant()) return a.isTrue() ? b : !b;
  if (b.isConstant()) return equivalence(b, a);
  if (a.op() == Op::Not) return !equivalence(a[0], b);
  if (b.op() == Op::Not) return !equivalence(a, b[0]);
  return predicate(Op::Equal, {std::min(a, b, byId), std::max(a, b, byId)});
}

/// `difference op 0`, for Equal, LessEqual or Less.
Term comparison(Terms& store, Op op, Linear difference) {
  if (difference.parts.empty()) {
    const std::array<Number, 2> sides = {difference.constant, 0};
    return store.boolean(compute(op, sides).isTrue());
  }
  const Number& lead = difference.parts[0].second;
  if (lead < 0) {
    difference.scale(-1);
    if (op == Op::Equal) return comparison(store, op, std::move(difference));
    return !comparison(store, op == Op::Less ? Op::LessEqual : Op::Less, std::move(difference));
  }
  if (difference.parts.size() == 1 && lead != 1) difference.scale(Number(1) / lead);

  const bool integral = std::all_of(difference.parts.begin(), difference.parts.end(), [](const auto& part) {
    return part.first.sort() == Sort::Int && part.second.isInteger();
  });
  if (integral) {
    if (op == Op::Equal && !difference.constant.isInteger()) return store.boolean(false);
    difference.constant = op == Op::Less ? difference.constant.floor() + 1 : difference.constant.ceiling();
    if (op == Op::Less) op = Op::LessEqual;
  }

  const auto [low, high] = difference.range();
  if (low && (op == Op::Less ? *low >= 0 : *low > 0)) return store.boolean(false);
  if (high && (op == Op::LessEqual ? *high <= 0 : *high < 0)) return store.boolean(op != Op::Equal);
  if (op == Op::Equal && low == 0 && high == 0) return store.boolean(true);

  Linear left;
  Linear right{{}, -difference.constant};
  for (const auto& [part, coefficient] : difference.parts) {
    (coefficient > 0 ? left : right).parts.emplace_back(part, coefficient > 0 ? coefficient : -coefficient);
  }
  const Term a = left.toTerm(store);
  const Term b = right.toTerm(store);
  if (a.op() == Op::Ite && a[1].isConstant() && a[2].isConstant() && b.isConstant()) {
    const auto branch = [&](Term value) { return comparison(store, op, {{}, value.value() - b.value()}); };
    return choice(a[0], branch(a[1]), branch(a[2]));
  }
  return predicate(op, {a, b});
}

Term scaled(Term term, const Number& factor) {
  Linear product;
  product.add(term, factor);
  return product.toTerm(term.store());
}

Term product(Term a, Term b) {
  if (a.isConstant()) return scaled(b, a.value());
  if (b.isConstant()) return scaled(a, b.value());
  return valued(Op::Multiply, std::max(a.sort(), b.sort()), {std::min(a, b, byId), std::max(a, b, byId)},
                a.range() * b.range());
}

Term integerDivision(Op op, Term a, Term b) {
  Terms& store = a.store();
  if (a.isConstant() && b.isConstant()) return store.integer(compute(op, std::array{a.value(), b.value()}));
  if (b.isConstant() && b.value() == 0) return b;
  const Interval quotient = floorDivide(a.range(), b.range());
  const bool isWhole = b.isConstant() && b.value() == 1 && a.sort() == Sort::Int;
  if (op == Op::FloorDivide) return isWhole ? a : valued(op, Sort::Int, {a, b}, quotient);
  if (b.isConstant() && quotient.low && quotient.low == quotient.high) return a - scaled(b, *quotient.low);
  return valued(op, Sort::Int, {a, b}, modulo(a.range(), b.range()));
}

}  // namespace

Term Terms::make(Op op, std::span<const Term> operands) {
  switch (op) {
    case Op::Not: return negation(operands[0]);
    case Op::And:
    case Op::Or: return junction(*this, op, operands);
    case Op::Ite: return choice(operands[0], operands[1], operands[2]);
    case Op::Select: return selection(operands);
    case Op::Equal:
    case Op::LessEqual:
    case Op::Less: {
      if (operands[0].sort() == Sort::Bool) return equivalence(operands[0], operands[1]);
      Linear difference = Linear::of(operands[0]);
      difference.add(operands[1], -1);
      return comparison(*this, op, std::move(difference));
    }
    case Op::Add: {
      Linear total;
      for (const Term operand : operands) total.add(operand, 1);
      return total.toTerm(*this);
    }
    case Op::Multiply: return product(operands[0], operands[1]);
    case Op::Divide:
      if (operands[1].isConstant()) return scaled(operands[0], Number(1) / operands[1].value());
      return valued(op, Sort::Real, {operands[0], operands[1]}, operands[0].range() / operands[1].range());
    case Op::FloorDivide:
    case Op::Modulo: return integerDivision(op, operands[0], operands[1]);
    case Op::Enabled: return operands[0].isFalse() ? operands[0] : predicate(op, {operands[0]});
    case Op::Constant:
    case Op::Leaf: break;
  }
  throw std::logic_error("a constant or leaf has no operands");
}

}  // namespace fsmcheck
