// How a value is stored as scalars. Nothing else knows: all go through `flatten` and `rebuild`.
//
//   array, record   its elements or fields, in order
//   optional        whether it has a value, then the value; or one scalar, if it is packed (see Type::isPacked)
//   set             for each value that it may hold, whether it does
//   list            its size, then room for the most that it holds
//   bag             its size, then for each value that it may hold, how often it does
//   message         which it is, if there are several, then room for each
//
// Unused room is blank, so equal values have equal scalars. A symmetric scalar is blank at -1, which no permutation
// moves.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "model/data/datum.hpp"
#include "model/formula.hpp"

namespace fsmcheck::model {

struct Scalar {
  std::string name;  // `last.ballot`, `fork[2]`
  TypePtr type;      // A scalar type, or a packed optional.
  Interval range;    // With room for `none` and for a blank.

  Sort sort() const { return type->sort(); }
};

/// The scalars that store a value of the type, which is called `name`.
std::vector<Scalar> scalarsOf(const TypePtr& type, const std::string& name);
/// Where a field of a record, or a message, starts among its scalars.
uint32_t offsetOfField(const Type& type, size_t field);
/// The same for an element of an array or a list.
uint32_t offsetOfElement(const Type& type, size_t position);
/// And for the flag or the count of a value in the universe of a set or a bag.
inline uint32_t offsetOfMember(const Type& type, size_t position) {
  return (type.is(Type::Kind::Bag) ? 1 : 0) + position;
}
/// And for what an optional holds, unless it is packed.
constexpr uint32_t kOffsetOfOptionalValue = 1;
/// What unused room for a value of the type holds.
std::vector<Term> blankOf(const Type& type, Terms& terms);

struct Flat {
  std::vector<Term> scalars;
  std::vector<Hazard> hazards;  // That the value does not fit.
};

/// Stores a value whose type `isAssignable` to the declared `type`. Hazards speak of it as `name`.
Flat flatten(const Datum& datum, const Type& type, Terms& terms, const std::string& name = {}, Place place = {});
Datum rebuild(const TypePtr& type, std::span<const Term> scalars, Terms& terms);

/// Scalars that may each hold anything in their ranges, made into those of a value. Each value comes from itself.
std::vector<Term> normalised(const TypePtr& type, std::span<const Term> scalars, Terms& terms);
/// Whether they are those of a value.
Term isCanonical(const TypePtr& type, std::span<const Term> scalars, Terms& terms);

/// Every value of a finite type, in order.
struct Universe {
  std::vector<Datum> values;
  std::vector<std::vector<Number>> scalars;
  absl::flat_hash_map<std::vector<Number>, uint32_t> positions;

  Universe(const TypePtr& type, Terms& terms);
  /// The positions that a value with these scalars may have, each with the condition that it does.
  std::vector<std::pair<uint32_t, Term>> find(std::span<const Term> wanted, Terms& terms) const;
};

/// The caller has made sure that `element` has few enough values.
TypePtr storedSetOf(const TypePtr& element, Terms& terms);
TypePtr storedBagOf(const TypePtr& element, uint32_t length, Terms& terms);

/// Two neighbouring values of a symmetric type change places.
struct Swap {
  const Type& type;
  int64_t first = 0;

  int64_t operator()(int64_t value) const { return value == first ? first + 1 : value == first + 1 ? first : value; }
  bool moves(const TypePtr& other) const {
    return other && other->is(Type::Kind::Symmetric) && other->name == type.name;
  }
  /// Whether the scalar's own value is of the type.
  bool changes(const TypePtr& scalar) const { return moves(scalar->isPacked() ? scalar->element : scalar); }
};

/// Sets `image[from + i]` to the place, counted from `to`, where the swap puts the value's scalar i.
void permute(const Type& type, const Swap& swap, uint32_t from, uint32_t to, std::vector<uint32_t>& image);

}  // namespace fsmcheck::model
