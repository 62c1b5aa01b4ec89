// Sets of states as conjunctions of literals.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solver/relation.hpp"
#include "solver/solver.hpp"

namespace fsmcheck {

/// Indices of literals, in order.
using Cube = std::vector<uint32_t>;

/// The literals met so far: Bool registers, the relation's own comparisons of them, and bounds on numbers.
class Vocabulary {
 public:
  /// That `sign * (number - limit)` is at most 0.
  struct Bound {
    Term number;
    int sign;
    Number limit;
  };

  struct Literal {
    Term now;
    Term notNow;
    Term next;
    Term notNext;
    Term atStart;
    std::optional<Bound> bound;
    double activity = 0;  // How much use it has lately been in lemmas.
  };

  explicit Vocabulary(const Relation& relation);

  const Literal& operator[](uint32_t index) const { return literals_[index]; }
  /// Nothing if every state meets it.
  std::optional<uint32_t> literalOf(const Bound& bound);
  /// A cube of just the state in the solver's model.
  Cube stateIn(Solver& solver);
  /// The cube's literals, the most useful first.
  std::vector<uint32_t> byActivity(Cube cube) const;
  void reward(const Cube& cube);

 private:
  uint32_t intern(Term condition);

  const Relation& relation_;
  std::vector<Literal> literals_;
  TermMap<uint32_t> indices_;
  TermMap<Term> next_;
  TermMap<Term> atStart_;
  /// The literals that describe a state in which it holds and one in which it fails. One may go without saying.
  struct Atom {
    Term condition;
    std::optional<uint32_t> holds;
    std::optional<uint32_t> fails;
  };
  std::vector<Atom> atoms_;
  std::vector<Term> numbers_;
  double reward_ = 1;
};

}  // namespace fsmcheck
