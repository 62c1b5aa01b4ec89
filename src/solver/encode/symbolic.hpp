// The value of a variable or a term within a relation: a term there, or a condition for each of a few values.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "solver/pulse.hpp"
#include "term/term.hpp"

namespace fsmcheck {

class Symbolic {
 public:
  struct Case {
    Number value;
    Term when;
  };

  Symbolic() = default;
  explicit Symbolic(Term term);
  /// Of an Int. Exactly one condition holds; cases with the same value are joined.
  explicit Symbolic(std::vector<Case> cases);

  /// In order of value. Empty unless it is an Int with few values.
  const std::vector<Case>& cases() const { return cases_; }
  Term term() const;
  Term is(const Number& value) const;
  Term sameAs(const Symbolic& other) const;

 private:
  mutable Term term_;  // Made from the cases when it is first needed.
  std::vector<Case> cases_;
};

/// That no two of the conditions hold, in about two clauses for each (Chen's product encoding).
Term atMostOne(Terms& store, std::span<const Term> conditions);

/// Makes the leaves of one role, and collects what they must satisfy.
class Choices {
 public:
  using MakeLeaf = std::function<Term(std::string name, Sort sort, const Interval& range)>;

  Choices(Terms& store, MakeLeaf makeLeaf) : store_(store), makeLeaf_(std::move(makeLeaf)) {}

  /// Conditions of which exactly one holds. Up to two need no more than one leaf.
  std::vector<Term> oneOf(size_t count, const std::function<std::string(size_t)>& nameOf);
  Symbolic among(const std::string& name, const std::vector<Number>& values);
  /// One leaf with the sort and range of `like`.
  Term plain(std::string name, Term like) { return makeLeaf_(std::move(name), like.sort(), like.range()); }

  void require(Term condition) { required_.push_back(condition); }
  Term required() const { return store_.all(required_); }
  Terms& store() const { return store_; }

 private:
  Terms& store_;
  MakeLeaf makeLeaf_;
  std::vector<Term> required_;
};

/// Carries a system's terms into a relation. An operation on listed values is worked out case by case.
class Lifter {
 public:
  Lifter(Terms& store, std::function<Symbolic(Term leaf)> valueOf, Pulse& pulse)
      : store_(store), valueOf_(std::move(valueOf)), pulse_(pulse) {}

  const Symbolic& value(Term term);
  Term operator()(Term term) { return value(term).term(); }

 private:
  Symbolic lift(Term term);
  Symbolic choose(std::span<const Term> conditions, std::span<const Term> options);
  Symbolic combine(Op op, const Symbolic& a, const Symbolic& b);

  Terms& store_;
  std::function<Symbolic(Term)> valueOf_;
  Pulse& pulse_;
  absl::node_hash_map<Term, Symbolic> done_;
};

}  // namespace fsmcheck
