// What the solvers on CaDiCaL share: connectives become gates. What becomes of numbers is left to each.
#pragma once

#include <span>

#include "solver/backend/circuit.hpp"
#include "solver/solver.hpp"
#include "solver/term_table.hpp"

namespace fsmcheck {

class SatSolver : public Solver {
 public:
  void add(Term condition) override;
  bool check(std::span<const Term> assumptions, std::span<const Term> someOf) override;
  Number valueOfLeaf(Term leaf) final;
  bool needed(Term assumption) final { return circuit_.needed(literals_[assumption]); }

 protected:
  SatSolver(const Budget& budget, Workload workload) : circuit_(budget, workload) {}

  /// The literal of a Bool term. A number is encoded too, and gives kTrue.
  Literal encode(Term term);

  // Each is called once for a term, after its operands.
  virtual void encodeNumber(Term number) = 0;
  virtual Literal encodeComparison(Term comparison) = 0;
  virtual Number valueOfNumber(Term leaf) = 0;

  Circuit circuit_;
  TermTable<Literal> literals_;

 private:
  Literals encodeAll(std::span<const Term> terms);
  Literal gate(Term term);
};

}  // namespace fsmcheck
