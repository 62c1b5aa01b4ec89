// A problem's gates and firings as BuDDy's diagrams. This and what includes it run in the worker alone.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include FSMCHECK_BUDDY

#include "bdd/problem.hpp"

namespace fsmcheck::bdds {

inline bool isEmpty(const bdd& set) { return set.id() == bddfalse.id(); }

/// Firings that start at the same variable, as one relation.
struct Group {
  int top = 0;
  std::vector<uint32_t> firings;
  std::vector<Literal> written;
  bdd relation;  // Over the Current bits, and the Next of those that are written.
  bdd ends;      // The states from which one of the firings ends a witness.
  bdd current;   // The written bits, as a set of variables;
  bdd next;      // and their Next.
  bddPair* toCurrent = nullptr;
  bddPair* toNext = nullptr;

  bdd after(const bdd& set) const { return bdd_replace(bdd_relprod(set, relation, current), toCurrent); }
  bdd before(const bdd& set) const { return bdd_relprod(bdd_replace(set, toNext), relation, next); }
};

/// One step of a witness.
struct Arrow {
  uint32_t firing = 0;
  std::string bits;  // Of the state that it leaves, and of its unknowns.
};

/// There may be one in a process.
class Diagrams {
 public:
  explicit Diagrams(const Problem& problem);

  /// The members of the set in which the literal holds. That may be small where the literal's own diagram is not.
  bdd where(const bdd& set, Literal literal, int depth = 3);
  /// A step from a state of `set` that ends a witness, if there is one.
  std::optional<Arrow> endingFrom(const bdd& set);
  /// A step from a state of `set` to the state with these bits, which must have one.
  Arrow arrowInto(const std::string& bits, const bdd& set);
  /// The bits of some member of a set that is not empty.
  std::string memberOf(bdd set) const;
  double binaryLogarithmOfSize(const bdd& set) const;

  bdd start;
  std::vector<Group> groups;  // From the root down.

 private:
  bdd valueOf(Literal literal);
  bdd all(std::span<const Literal> literals);
  bdd evaluate(const Gate& gate);
  bdd variables(Problem::Bit::Kind kind) const;
  /// A single state, with the written bits as their Next.
  bdd stateOf(const std::string& bits, std::span<const Literal> written) const;
  void formGroups();

  const Problem& problem_;
  std::vector<std::optional<bdd>> values_;  // By gate.
};

}  // namespace fsmcheck::bdds
