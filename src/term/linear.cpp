#include "term/linear.hpp"

#include <algorithm>

#include "term/interval.hpp"

namespace fsmcheck {

Linear Linear::of(Term term) {
  Linear linear;
  linear.add(term, 1);
  return linear;
}

void Linear::add(Term term, const Number& factor) {
  if (factor == 0) return;
  if (term.isConstant()) {
    constant = constant + factor * term.value();
  } else if (term.op() == Op::Add) {
    for (const Term operand : term.operands()) add(operand, factor);
  } else if (term.op() == Op::Multiply && term[0].isConstant()) {
    add(term[1], factor * term[0].value());
  } else {
    const auto at =
        std::partition_point(parts.begin(), parts.end(), [&](const auto& part) { return part.first.id() < term.id(); });
    if (at == parts.end() || at->first != term) {
      parts.emplace(at, term, factor);
    } else if (at->second = at->second + factor; at->second == 0) {
      parts.erase(at);
    }
  }
}

void Linear::scale(const Number& factor) {
  if (factor == 0) parts.clear();
  for (auto& part : parts) part.second = part.second * factor;
  constant = constant * factor;
}

Number Linear::coefficient(Term part) const {
  const auto at = std::find_if(parts.begin(), parts.end(), [&](const auto& entry) { return entry.first == part; });
  return at == parts.end() ? 0 : at->second;
}

Interval Linear::range() const {
  Interval total{constant, constant};
  for (const auto& [part, factor] : parts) total = total + factor * part.range();
  return total;
}

Term Linear::toTerm(Terms& store) const {
  const auto number = [&](const Number& value) { return value.isInteger() ? store.integer(value) : store.real(value); };
  std::vector<Term> operands;
  for (const auto& [part, factor] : parts) {
    if (factor == 1) {
      operands.push_back(part);
    } else {
      const Term multiplier = number(factor);
      const Sort sort = std::max(multiplier.sort(), part.sort());
      operands.push_back(store.intern(Op::Multiply, sort, {multiplier, part}, factor * part.range()));
    }
  }
  if (constant != 0 || operands.empty()) operands.push_back(number(constant));
  if (operands.size() == 1) return operands[0];
  const bool real = std::any_of(operands.begin(), operands.end(), [](Term t) { return t.sort() == Sort::Real; });
  return store.intern(Op::Add, real ? Sort::Real : Sort::Int, std::move(operands), range());
}

}  // namespace fsmcheck
