// Terms as linear sums, and what follows from comparing them.
#pragma once

#include <utility>
#include <vector>

#include "term/term.hpp"

namespace fsmcheck {

inline bool comparesNumbers(Term term) {
  return term.op() == Op::LessEqual || term.op() == Op::Less ||
         (term.op() == Op::Equal && term[0].sort() != Sort::Bool);
}

/// constant + the sum of coefficient * part. A part is any term that is not a sum, a constant or a multiple.
struct Linear {
  std::vector<std::pair<Term, Number>> parts;  // In order of id; no coefficient is 0.
  Number constant;

  static Linear of(Term term);
  /// Adds `factor * term`.
  void add(Term term, const Number& factor);
  void scale(const Number& factor);
  Number coefficient(Term part) const;
  Interval range() const;
  /// An Int if every part is one and every number is whole.
  Term toTerm(Terms& store) const;
};

/// Simplifies `condition` where `context` holds, by their common parts and by the bounds that the context's conjuncts
/// put on sums. It is quick and incomplete. This is how `[x < 3] { x := x + 1 }` is known not to leave 0..3.
Term simplifyGiven(Term condition, Term context);

}  // namespace fsmcheck
