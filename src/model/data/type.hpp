// The types of the language. Each is bounded in shape, so a value is a fixed number of scalars: see layout.hpp.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "term/term.hpp"

namespace fsmcheck::model {

/// The members of an enum, whose values count from 0. Null for other types.
using Labels = std::shared_ptr<const std::vector<std::string>>;

struct Type;
using TypePtr = std::shared_ptr<const Type>;
struct Universe;

struct Field {
  std::string name;
  TypePtr type;
};

/// A declared type says how values are stored. That of an expression only says what kind of value it is: its numbers
/// have no range, and `none`, `{}` and `[]` have no element type.
struct Type {
  enum class Kind : uint8_t {
    Bool,
    Int,
    Real,
    Enum,
    Symmetric,
    Array,
    Record,
    Optional,
    Set,
    List,
    Bag,      // What a channel holds, as a count for each message.
    Message,  // One of a channel's messages: `fields` has a record for each.
  };
  Kind kind = Kind::Bool;
  std::string name;  // Of an enum, a symmetric type or a record, which are told apart by it.
  Interval range;    // Of a scalar.
  Labels labels;
  TypePtr element;
  TypePtr index;        // Of an array.
  uint32_t length = 0;  // An array's elements, or the most that a list or a bag holds.
  std::vector<Field> fields;
  std::shared_ptr<const Universe> universe;  // What a declared set or bag may hold.
  uint64_t width = 1;                        // How many scalars store it.
  bool isSorted = false;                     // A list that stands for a bag.

  bool is(Kind wanted) const { return kind == wanted; }
  bool isScalar() const { return kind <= Kind::Symmetric; }
  bool isNumber() const { return kind == Kind::Int || kind == Kind::Real; }
  /// Whether it is a range, an enum or a symmetric type, and so can index an array or a family.
  bool isOrdinal() const { return isScalar() && kind != Kind::Bool && kind != Kind::Real && range.isBounded(); }
  bool isSequence() const { return kind == Kind::Array || kind == Kind::List; }
  /// An optional ordinal is one scalar, in which the number below its range is `none`.
  bool isPacked() const { return kind == Kind::Optional && element && element->isOrdinal(); }
  Sort sort() const { return kind == Kind::Bool ? Sort::Bool : kind == Kind::Real ? Sort::Real : Sort::Int; }
};

/// `bool`, `int` or `real`.
const TypePtr& typeOf(Sort sort);
TypePtr rangeType(Sort sort, Interval range);
TypePtr enumType(std::string name, Labels labels);
TypePtr symmetricType(std::string name, int64_t size);
TypePtr arrayOf(TypePtr element, TypePtr index);
TypePtr recordOf(std::string name, std::vector<Field> fields);
TypePtr messageOf(std::vector<Field> messages);
/// In these three, `element` may be null. For a set that is to be stored, see `storedSetOf`.
TypePtr optionalOf(TypePtr element);
TypePtr setOf(TypePtr element);
TypePtr listOf(TypePtr element, uint32_t length);

/// How many values it has, roughly. Infinity if there is no end to them.
double countValues(const Type& type);
/// Whether they are stored alike.
bool isSame(const Type& a, const Type& b);
/// The type in which the values of both can be compared or chosen between, or null if there is none.
TypePtr commonType(const TypePtr& a, const TypePtr& b);
/// Whether such a value can be stored in `target`, as far as is known before it runs.
bool isAssignable(const Type& value, const Type& target);
/// Whether the value fills the array, rather than giving each element its own.
bool fills(const Type& value, const Type& array);
/// The first symmetric type that occurs in it, or null.
const Type* symmetricPartOf(const Type& type);

/// As it is written: `set of 0..3`.
std::string spell(const Type& type);
/// For messages: "an integer", "a set of Node".
std::string describe(const Type& type);
/// A value of a scalar type: `3`, `red`, `true`.
std::string spell(const Number& value, const Type& type);

}  // namespace fsmcheck::model
