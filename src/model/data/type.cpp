#include "model/data/type.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/core.h>

namespace fsmcheck::model {
namespace {

using Kind = Type::Kind;

/// Far beyond what a spec may have, and safe to multiply by a length.
constexpr uint64_t kWidest = uint64_t{1} << 31;

TypePtr made(Type type) {
  type.width = std::min(type.width, kWidest);
  return std::make_shared<const Type>(std::move(type));
}

uint64_t totalWidth(const std::vector<Field>& fields) {
  uint64_t width = 0;
  for (const Field& field : fields) width += field.type->width;
  return width;
}

bool isIndexedBySymmetric(const Type& type) { return type.index && type.index->is(Kind::Symmetric); }

/// Whether the elements of two arrays correspond.
bool areIndexedAlike(const Type& a, const Type& b) {
  return a.length == b.length && a.index->kind == b.index->kind && a.index->name == b.index->name;
}

std::string asOperand(const Type& type) {
  const bool isOpen = type.is(Kind::Set) || type.is(Kind::List) || (type.isNumber() && type.range.isBounded());
  return isOpen ? "(" + spell(type) + ")" : spell(type);
}

}  // namespace

const TypePtr& typeOf(Sort sort) {
  // They live for ever, so these pointers own nothing, and copying one costs no atomic operation.
  static const std::array<Type, 3> kTypes = {Type{.kind = Kind::Bool, .range = {0, 1}}, Type{Kind::Int},
                                             Type{Kind::Real}};
  static const std::array kPointers = {TypePtr(TypePtr(), kTypes.data()), TypePtr(TypePtr(), &kTypes[1]),
                                       TypePtr(TypePtr(), &kTypes[2])};
  return kPointers[static_cast<size_t>(sort)];
}

TypePtr rangeType(Sort sort, Interval range) { return made({.kind = typeOf(sort)->kind, .range = std::move(range)}); }

TypePtr enumType(std::string name, Labels labels) {
  const Interval range{0, std::ssize(*labels) - 1};
  return made({Kind::Enum, std::move(name), range, std::move(labels)});
}

TypePtr symmetricType(std::string name, int64_t size) {
  return made({Kind::Symmetric, std::move(name), {0, size - 1}});
}

TypePtr arrayOf(TypePtr element, TypePtr index) {
  const auto length = static_cast<uint32_t>(std::min<double>(countValues(*index), kWidest));
  const uint64_t width = length * element->width;
  return made({.kind = Kind::Array,
               .element = std::move(element),
               .index = std::move(index),
               .length = length,
               .width = width});
}

TypePtr recordOf(std::string name, std::vector<Field> fields) {
  const uint64_t width = totalWidth(fields);
  return made({.kind = Kind::Record, .name = std::move(name), .fields = std::move(fields), .width = width});
}

TypePtr messageOf(std::vector<Field> messages) {
  const uint64_t width = totalWidth(messages) + (messages.size() > 1 ? 1 : 0);
  return made({.kind = Kind::Message, .fields = std::move(messages), .width = width});
}

TypePtr optionalOf(TypePtr element) {
  const uint64_t width = !element || element->isOrdinal() ? 1 : 1 + element->width;
  return made({.kind = Kind::Optional, .element = std::move(element), .width = width});
}

TypePtr setOf(TypePtr element) { return made({.kind = Kind::Set, .element = std::move(element)}); }

TypePtr listOf(TypePtr element, uint32_t length) {
  const uint64_t width = 1 + (element ? length * element->width : 0);
  return made({.kind = Kind::List, .element = std::move(element), .length = length, .width = width});
}

double countValues(const Type& type) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  constexpr double kHuge = 1e300;  // Finite, though past counting.
  if (type.isScalar()) {
    if (type.is(Kind::Real) || !type.range.isBounded()) return kEndless;
    return std::min((*type.range.high - *type.range.low).approximate() + 1, kHuge);
  }
  const double each = type.element ? countValues(*type.element) : 0;
  if (each == kEndless) return kEndless;
  double count = type.is(Kind::Message) ? 0 : 1;
  for (const Field& field : type.fields) {
    const double own = countValues(*field.type);
    if (own == kEndless) return kEndless;
    count = type.is(Kind::Message) ? count + own : count * own;
  }
  if (type.is(Kind::Array)) count = std::pow(each, type.length);
  if (type.is(Kind::Optional)) count = each + 1;
  if (type.is(Kind::Set)) count = std::pow(2, each);
  for (uint32_t i = 0; type.is(Kind::List) && i < type.length && count < kHuge; ++i) count = count * each + 1;
  return std::min(count, kHuge);
}

bool isSame(const Type& a, const Type& b) {
  if (&a == &b) return true;
  const auto same = [](const TypePtr& x, const TypePtr& y) { return x && y ? isSame(*x, *y) : x == y; };
  const auto sameField = [&](const Field& x, const Field& y) { return x.name == y.name && same(x.type, y.type); };
  return a.kind == b.kind && a.name == b.name && a.range == b.range && a.length == b.length &&
         (a.labels == b.labels || *a.labels == *b.labels) && same(a.element, b.element) && same(a.index, b.index) &&
         std::equal(a.fields.begin(), a.fields.end(), b.fields.begin(), b.fields.end(), sameField);
}

TypePtr commonType(const TypePtr& a, const TypePtr& b) {
  if (a == b) return a;
  if (a->isNumber() && b->isNumber()) return typeOf(std::max(a->sort(), b->sort()));
  const auto holding = [](const TypePtr& x, const TypePtr& y, auto make) -> TypePtr {
    if (!x || !y) return make(x ? x : y);
    const TypePtr element = commonType(x, y);
    return element ? make(element) : nullptr;
  };
  if (a->is(Kind::Optional) || b->is(Kind::Optional))
    return holding(a->is(Kind::Optional) ? a->element : a, b->is(Kind::Optional) ? b->element : b, optionalOf);
  if (a->is(Kind::Array) && b->is(Kind::Array)) {
    if (!areIndexedAlike(*a, *b)) return nullptr;
    return holding(a->element, b->element, [&](const TypePtr& element) { return arrayOf(element, a->index); });
  }
  if (a->isSequence() && b->isSequence()) {
    if (isIndexedBySymmetric(*a) || isIndexedBySymmetric(*b)) return nullptr;
    return holding(a->element, b->element,
                   [&](const TypePtr& element) { return listOf(element, std::max(a->length, b->length)); });
  }
  if (a->kind != b->kind) return nullptr;
  if (a->is(Kind::Set)) return holding(a->element, b->element, setOf);
  return a->name == b->name ? a : nullptr;
}

bool fills(const Type& value, const Type& array) {
  if (value.is(Kind::Optional) && value.element && !fills(*value.element, array)) return false;
  const bool corresponds = value.is(Kind::Array)
                               ? areIndexedAlike(value, array)
                               : value.is(Kind::List) && value.length >= array.length && !isIndexedBySymmetric(array);
  return !corresponds || !value.element || !isAssignable(*value.element, *array.element);
}

bool isAssignable(const Type& value, const Type& target) {
  if (target.is(Kind::Array)) return !fills(value, target) || isAssignable(value, *target.element);
  if (target.is(Kind::Optional) && !value.is(Kind::Optional)) return isAssignable(value, *target.element);
  if (value.is(Kind::Optional) && !target.is(Kind::Optional))
    return value.element && isAssignable(*value.element, target);
  if (target.isNumber()) return value.isNumber() && value.sort() <= target.sort();
  return value.kind == target.kind && value.name == target.name &&
         (!value.element || isAssignable(*value.element, *target.element));
}

const Type* symmetricPartOf(const Type& type) {
  if (type.is(Kind::Symmetric)) return &type;
  if (isIndexedBySymmetric(type)) return type.index.get();
  for (const Field& field : type.fields) {
    if (const Type* found = symmetricPartOf(*field.type)) return found;
  }
  return type.element ? symmetricPartOf(*type.element) : nullptr;
}

std::string spell(const Type& type) {
  switch (type.kind) {
    case Kind::Bool: return "bool";
    case Kind::Int:
    case Kind::Real: {
      if (!type.range.isBounded()) return type.is(Kind::Int) ? "int" : "real";
      return fmt::format("{}{}..{}", type.is(Kind::Int) ? "" : "real in ", type.range.low->toString(),
                         type.range.high->toString());
    }
    case Kind::Array: {
      std::string indices;
      const Type* inner = &type;
      for (; inner->is(Kind::Array); inner = inner->element.get()) {
        const bool isCount = inner->index->is(Kind::Int) && inner->index->range.low == 0;
        indices += "[" + (isCount ? std::to_string(inner->length) : spell(*inner->index)) + "]";
      }
      return asOperand(*inner) + indices;
    }
    case Kind::Optional: return type.element ? asOperand(*type.element) + "?" : "none";
    case Kind::Set: return type.element ? "set of " + spell(*type.element) : "{}";
    case Kind::List:
    case Kind::Bag: return type.element ? fmt::format("list {} of {}", type.length, spell(*type.element)) : "[]";
    case Kind::Message: return "message";
    default: return type.name;
  }
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Kind::Bool: return "a condition";
    case Kind::Int: return "an integer";
    case Kind::Real: return "a real";
    case Kind::Enum: return "a member of " + type.name;
    case Kind::Symmetric: return "a value of the symmetric type " + type.name;
    case Kind::Array: return "an array " + spell(type);
    case Kind::Optional: return type.element ? describe(*type.element) + " or none" : "none";
    case Kind::Set: return type.element ? "a " + spell(type) : "an empty set";
    case Kind::List:
    case Kind::Bag: return type.element ? "a list of " + spell(*type.element) : "an empty list";
    case Kind::Record: return "a record " + type.name;
    case Kind::Message: break;
  }
  return "a message";
}

std::string spell(const Number& value, const Type& type) {
  if (type.is(Kind::Bool)) return value.isTrue() ? "true" : "false";
  return type.labels ? (*type.labels)[value.small()] : value.toString();
}

}  // namespace fsmcheck::model
