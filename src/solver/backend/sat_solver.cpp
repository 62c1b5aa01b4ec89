#include "solver/backend/sat_solver.hpp"

#include <stdexcept>

#include "system/execution.hpp"
#include "term/post_order.hpp"

namespace fsmcheck {

void SatSolver::add(Term condition) {
  // The connectives at the top need no gates.
  const bool negated = condition.op() == Op::Not;
  const Term inner = negated ? condition[0] : condition;
  if (inner.op() != Op::And && inner.op() != Op::Or) {
    circuit_.require({encode(condition)});
  } else if ((inner.op() == Op::And) != negated) {
    for (const Term operand : inner.operands()) SatSolver::add(negated ? !operand : operand);
  } else {
    Literals clause = encodeAll(inner.operands());
    for (Literal& literal : clause) literal = negated ? -literal : literal;
    circuit_.require(clause);
  }
}

bool SatSolver::check(std::span<const Term> assumptions, std::span<const Term> someOf) {
  const Literals assumed = encodeAll(assumptions);
  return circuit_.solve(assumed, encodeAll(someOf));
}

Number SatSolver::valueOfLeaf(Term leaf) {
  if (literals_[leaf] == 0) return defaultValue(leaf);
  return leaf.sort() == Sort::Bool ? Number(circuit_.holds(literals_[leaf])) : valueOfNumber(leaf);
}

Literal SatSolver::encode(Term term) {
  if (const Literal known = literals_[term]) return known;
  postOrder(
      term, [&](Term inner) { return literals_[inner] == 0; },
      [&](Term inner) {
        const Literal literal = gate(inner);
        literals_[inner] = literal;
      });
  return literals_[term];
}

Literals SatSolver::encodeAll(std::span<const Term> terms) {
  Literals literals;
  for (const Term term : terms) literals.push_back(encode(term));
  return literals;
}

Literal SatSolver::gate(Term term) {
  if (term.sort() != Sort::Bool) {
    encodeNumber(term);
    return Circuit::kTrue;
  }
  if (comparesNumbers(term)) return encodeComparison(term);
  Literals inputs = encodeAll(term.operands());
  switch (term.op()) {
    case Op::Constant: return term.isTrue() ? Circuit::kTrue : Circuit::kFalse;
    case Op::Leaf: return circuit_.fresh();
    case Op::Not: return -inputs[0];
    case Op::And: return circuit_.all(std::move(inputs));
    case Op::Or: return circuit_.any(std::move(inputs));
    case Op::Ite: return circuit_.choose(inputs[0], inputs[1], inputs[2]);
    case Op::Equal: return -circuit_.differ(inputs[0], inputs[1]);
    default: throw std::logic_error("a solver was given an operation that it does not know");
  }
}

}  // namespace fsmcheck
