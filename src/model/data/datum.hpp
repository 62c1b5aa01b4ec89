// A value of any type, as a tree of terms, and the operations of the language on it. They are all total: where one is a
// fault, the caller states when.
#pragma once

#include <span>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/data/type.hpp"

namespace fsmcheck::model {

struct Datum {
  TypePtr type = typeOf(Sort::Bool);
  /// A scalar's value; whether an optional has one; the size of an array, a list or a bag; which message it is.
  Term term;
  /// The elements, the fields, what an optional holds if it may hold anything, or what a set or a bag may hold.
  std::vector<Datum> items;
  std::vector<Term> weights;  // For each item, whether the set has it, or how often the bag does.
  /// Where it is known, the declared type whose storage this still follows, which spares work and terms. The first
  /// items of such a set are that type's universe, and unused room within that of such a list or optional is blank.
  TypePtr storedAs;

  static Datum of(Term term) { return {typeOf(term.sort()), term}; }
  bool is(Type::Kind kind) const { return type->kind == kind; }
};

/// Some value of the type, which stands where there is none to take.
Datum placeholder(const TypePtr& type, Terms& terms);
/// The same value in a type that `commonType` has given.
Datum widened(Datum datum, const TypePtr& type, Terms& terms);
void forEachTerm(Datum& datum, absl::FunctionRef<void(Term&)> visit);
bool isConstant(const Datum& datum);

// Two operands have one type.
Term equal(const Datum& a, const Datum& b, Terms& terms);
Datum ite(Term condition, const Datum& then, const Datum& otherwise, Terms& terms);
/// The option at an index from 0.
Datum select(Term index, std::span<const Datum> options, Terms& terms);

/// Whether the item at that position of a set, a list or an array is in it.
Term isPresent(const Datum& collection, size_t position);
Term contains(const Datum& collection, const Datum& item, Terms& terms);
Term sizeOf(const Datum& collection, Terms& terms);

/// The same set, in which no two items that are present are equal.
Datum withoutRepeats(Datum set, Terms& terms);
Datum setUnion(Datum a, const Datum& b);
/// The members of `a` that `b` has, or that it lacks.
Datum setFiltered(Datum a, const Datum& b, bool keepsShared, Terms& terms);
Term isSubset(const Datum& a, const Datum& b, Terms& terms);

Datum concatenation(const Datum& a, const Datum& b, Terms& terms);
/// Without its first item.
Datum restOf(Datum list, Terms& terms);

}  // namespace fsmcheck::model
