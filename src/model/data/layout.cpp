#include "model/data/layout.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "term/linear.hpp"

namespace fsmcheck::model {
namespace {

using Row = std::vector<Number>;

TypePtr countUpTo(int64_t most) { return rangeType(Sort::Int, {0, most}); }
bool hasTag(const Type& type) { return type.is(Type::Kind::Message) && type.fields.size() > 1; }
Number noneOf(const Type& packed) { return *packed.element->range.low - 1; }

/// `isSpare` says that this room may be unused.
void addScalars(const TypePtr& type, const std::string& name, bool isSpare, std::vector<Scalar>& into) {
  const auto add = [&](std::string own, const TypePtr& scalar) {
    into.push_back({std::move(own), scalar, scalar->range});
  };
  if (type->isScalar()) {
    add(name, type);
    if (isSpare && type->is(Type::Kind::Symmetric)) into.back().range.low = -1;
  } else if (type->isPacked()) {
    into.push_back({name, type, {noneOf(*type), type->element->range.high}});
  } else if (type->is(Type::Kind::Optional)) {
    add(name + "?", typeOf(Sort::Bool));
    addScalars(type->element, name, true, into);
  }
  if (type->is(Type::Kind::List) || type->is(Type::Kind::Bag)) add(name + ".size", countUpTo(type->length));
  for (uint32_t i = 0; type->isSequence() && i < type->length; ++i) {
    const std::string index = type->index ? spell(*type->index->range.low + i, *type->index) : std::to_string(i);
    addScalars(type->element, fmt::format("{}[{}]", name, index), isSpare || !type->index, into);
  }
  const TypePtr weight = type->is(Type::Kind::Bag) ? countUpTo(type->length) : typeOf(Sort::Bool);
  for (size_t i = 0; type->universe && i < type->universe->scalars.size(); ++i) {
    const bool isPlain = type->element->isScalar();
    add(isPlain ? fmt::format("{}[{}]", name, spell(type->universe->scalars[i][0], *type->element))
                : fmt::format("{}[#{}]", name, i),
        weight);
  }
  if (hasTag(*type)) add(name + ".kind", countUpTo(std::ssize(type->fields) - 1));
  for (const Field& field : type->fields)
    addScalars(field.type, name + "." + field.name, isSpare || hasTag(*type), into);
}

void addBlank(const Type& type, Terms& terms, std::vector<Term>& into) {
  if (type.isPacked()) return into.push_back(terms.integer(noneOf(type)));
  if (type.is(Type::Kind::Symmetric)) return into.push_back(terms.integer(-1));
  if (type.isScalar()) {
    return into.push_back(terms.constant(type.sort(), type.range.contains(0) ? 0 : *type.range.low));
  }
  if (type.is(Type::Kind::Optional)) into.push_back(terms.boolean(false));
  if (type.is(Type::Kind::List) || type.is(Type::Kind::Bag) || hasTag(type)) into.push_back(terms.integer(0));
  if (type.universe) {
    const Term absent = type.is(Type::Kind::Bag) ? terms.integer(0) : terms.boolean(false);
    into.insert(into.end(), type.universe->values.size(), absent);
  } else if (type.element) {
    for (uint32_t i = 0; i < std::max(type.length, 1U); ++i) addBlank(*type.element, terms, into);
  }
  for (const Field& field : type.fields) addBlank(*field.type, terms, into);
}

class Flattener {
 public:
  Flattener(Terms& terms, Place place) : terms_(terms), place_(place), when_(terms.boolean(true)) {}

  void add(const Datum& datum, const Type& type, const std::string& name) {
    if (type.is(Type::Kind::Array) && fills(*datum.type, type)) return fill(datum, type, name);
    if (datum.is(Type::Kind::Optional) && !type.is(Type::Kind::Optional)) {
      require(datum.term, fmt::format("this is none, which '{}' cannot hold", name));
      return datum.items.empty() ? addBlank(type, terms_, flat.scalars) : add(datum.items[0], type, name);
    }
    switch (type.kind) {
      case Type::Kind::Array:
      case Type::Kind::List: return sequence(datum, type, name);
      case Type::Kind::Optional: return optional(datum, type, name);
      case Type::Kind::Set:
      case Type::Kind::Bag: return set(datum, type, name);
      case Type::Kind::Record:
      case Type::Kind::Message:
        if (hasTag(type)) flat.scalars.push_back(datum.term);
        for (size_t i = 0; i < type.fields.size(); ++i) {
          const Term isUsed = hasTag(type) ? equal(datum.term, static_cast<int64_t>(i)) : terms_.boolean(true);
          addWhere(isUsed, false, datum.items[i], *type.fields[i].type, type.fields[i].name);
        }
        return;
      default: scalar(datum.term, type, name);
    }
  }

  Flat flat;

 private:
  void require(Term condition, std::string message, Term value = {}) {
    const Term fails = when_.isTrue() ? !condition : when_ && simplifyGiven(!condition, when_);
    if (!fails.isFalse()) flat.hazards.push_back({fails, place_, std::move(message), value});
  }

  void scalar(Term value, const Type& type, const std::string& name) {
    flat.scalars.push_back(value);
    if (!type.isNumber()) return;
    if (const Term inside = within(value, type.range); !inside.isTrue() && !type.range.high) {
      require(inside, fmt::format("{{}} is below 0, and '{}' is a clock", name), value);
    } else if (!inside.isTrue()) {
      require(inside,
              fmt::format("{{}} is outside {}..{}, the range of '{}'", type.range.low->toString(),
                          type.range.high->toString(), name),
              value);
    }
  }

  void fill(const Datum& datum, const Type& array, const std::string& name) {
    const size_t first = flat.scalars.size();
    add(datum, *array.element, name);
    flat.scalars.reserve(first + array.width);
    for (size_t i = array.element->width; i < array.width; ++i)
      flat.scalars.push_back(flat.scalars[first + i % array.element->width]);
  }

  /// Room that is blank unless `isUsed` holds. `isBlank` says that the datum is so by itself.
  void addWhere(Term isUsed, bool isBlank, const Datum& datum, const Type& type, const std::string& name) {
    if (isUsed.isFalse()) return addBlank(type, terms_, flat.scalars);
    const size_t first = flat.scalars.size();
    const Term outer = std::exchange(when_, when_ && isUsed);
    add(datum, type, name);
    when_ = outer;
    if (isBlank || isUsed.isTrue()) return;
    const std::vector<Term> blank = blankOf(type, terms_);
    for (size_t i = 0; i < blank.size(); ++i) flat.scalars[first + i] = ite(isUsed, flat.scalars[first + i], blank[i]);
  }

  static bool followsStorage(const Datum& datum, const Type& type) {
    return datum.storedAs && isSame(*datum.storedAs->element, *type.element);
  }

  void optional(const Datum& datum, const Type& type, const std::string& name) {
    const bool isOptional = datum.is(Type::Kind::Optional);
    if (isOptional && datum.items.empty()) return addBlank(type, terms_, flat.scalars);
    const Term present = isOptional ? datum.term : terms_.boolean(true);
    const bool isBlank = isOptional && followsStorage(datum, type);
    if (!type.isPacked()) flat.scalars.push_back(present);
    addWhere(present, isBlank || type.isPacked(), isOptional ? datum.items[0] : datum, *type.element, name);
    if (type.isPacked() && (!isBlank || present.isFalse()))
      flat.scalars.back() = ite(present, flat.scalars.back(), terms_.integer(noneOf(type)));
  }

  void sequence(const Datum& datum, const Type& type, const std::string& name) {
    const Term length = terms_.integer(type.length);
    const bool isList = type.is(Type::Kind::List);
    if (isList) flat.scalars.push_back(datum.term);
    require(
        isList ? lessEqual(datum.term, length) : equal(datum.term, length),
        fmt::format("this list has {{}} values, but '{}' {} {}", name, isList ? "holds at most" : "needs", type.length),
        datum.term);
    const size_t blanked = isList && followsStorage(datum, type) ? datum.storedAs->length : 0;
    for (size_t i = 0; i < type.length; ++i) {
      if (i < datum.items.size()) {
        addWhere(isList ? isPresent(datum, i) : terms_.boolean(true), i < blanked, datum.items[i], *type.element, name);
      } else {
        addBlank(*type.element, terms_, flat.scalars);
      }
    }
  }

  /// A bag is only ever made from a list.
  void set(const Datum& datum, const Type& type, const std::string& name) {
    const bool isBag = type.is(Type::Kind::Bag);
    const size_t known = !isBag && followsStorage(datum, type) ? type.width : 0;
    const size_t first = flat.scalars.size() + (isBag ? 1 : 0);
    addBlank(type, terms_, flat.scalars);
    if (isBag) flat.scalars[first - 1] = datum.term;
    std::copy_n(datum.weights.begin(), known, flat.scalars.begin() + static_cast<ptrdiff_t>(first));
    for (size_t i = known; i < datum.items.size(); ++i) {
      const Term present = isPresent(datum, i);
      if (present.isFalse()) continue;
      const size_t end = flat.scalars.size();
      addWhere(present, true, datum.items[i], *type.element, name);
      for (const auto& [position, when] : type.universe->find(std::span(flat.scalars).subspan(end), terms_)) {
        Term& weight = flat.scalars[first + position];
        weight = isBag ? ite(present && when, weight + terms_.integer(1), weight) : weight || (present && when);
      }
      flat.scalars.resize(end);
    }
  }

  Terms& terms_;
  Place place_;
  Term when_;  // That the room in hand is used.
};

Datum rebuildNext(const TypePtr& type, const Term*& next, Terms& terms) {
  if (type->isScalar()) return {type, *next++};
  Datum datum{type};
  if (type->isPacked()) {
    datum.term = !equal(*next, noneOf(*type));
  } else if (type->is(Type::Kind::Array)) {
    datum.term = terms.integer(type->length);
  } else if (type->is(Type::Kind::Message) && !hasTag(*type)) {
    datum.term = terms.integer(0);
  } else if (!type->is(Type::Kind::Set) && !type->is(Type::Kind::Record)) {
    datum.term = *next++;
  }
  if (type->element && !type->is(Type::Kind::Array)) datum.storedAs = type;
  if (type->universe) {
    datum.items = type->universe->values;
    datum.weights.assign(next, next + datum.items.size());
    next += datum.items.size();
  } else if (type->element) {
    for (uint32_t i = 0; i < std::max(type->length, 1U); ++i)
      datum.items.push_back(rebuildNext(type->element, next, terms));
  }
  for (const Field& field : type->fields) datum.items.push_back(rebuildNext(field.type, next, terms));
  return datum;
}

/// Forgets that unused room is blank, and keeps a symmetric value in used room from being so.
void distrust(Datum& datum, Terms& terms) {
  if (datum.is(Type::Kind::Set) || datum.type->isPacked()) return;
  datum.storedAs = nullptr;
  if (datum.is(Type::Kind::Symmetric)) datum.term = ite(equal(datum.term, -1), terms.integer(0), datum.term);
  for (Datum& item : datum.items) distrust(item, terms);
}

std::vector<Row> product(const std::vector<Row>& heads, const std::vector<Row>& tails) {
  std::vector<Row> rows;
  for (const Row& head : heads) {
    for (const Row& tail : tails) {
      Row& row = rows.emplace_back(head);
      row.insert(row.end(), tail.begin(), tail.end());
    }
  }
  return rows;
}

/// The scalars of each value of a finite type.
std::vector<Row> rowsOf(const Type& type, Terms& terms) {
  Row blank;
  for (const Term scalar : blankOf(type, terms)) blank.push_back(scalar.value());
  std::vector<Row> rows;
  // Adds the values that have `tag` first, if any, then one of `parts` at `offset`, and are otherwise blank.
  const auto addWith = [&](std::optional<int64_t> tag, size_t offset, const std::vector<Row>& parts) {
    for (const Row& part : parts) {
      Row& row = rows.emplace_back(blank);
      if (tag) row[0] = *tag;
      std::copy(part.begin(), part.end(), row.begin() + static_cast<ptrdiff_t>(offset));
    }
  };
  std::vector<Row> parts(1);
  switch (type.kind) {
    case Type::Kind::Optional:
      rows.push_back(blank);
      addWith(1, type.isPacked() ? 0 : 1, rowsOf(*type.element, terms));
      return rows;
    case Type::Kind::Array:
    case Type::Kind::List: {
      const std::vector<Row> each = rowsOf(*type.element, terms);
      if (type.is(Type::Kind::List)) rows.push_back(blank);
      for (uint32_t size = 1; size <= type.length; ++size) {
        parts = product(parts, each);
        if (type.is(Type::Kind::List)) addWith(size, 1, parts);
      }
      return type.is(Type::Kind::List) ? rows : parts;
    }
    case Type::Kind::Set:
      for (size_t i = 0; i < type.width; ++i) parts = product(parts, {{0}, {1}});
      for (Row& row : parts) std::reverse(row.begin(), row.end());
      return parts;
    case Type::Kind::Record:
      for (const Field& field : type.fields) parts = product(parts, rowsOf(*field.type, terms));
      return parts;
    case Type::Kind::Message:
      for (size_t i = 0; i < type.fields.size(); ++i) {
        addWith(hasTag(type) ? std::optional<int64_t>(i) : std::nullopt, offsetOfField(type, i),
                rowsOf(*type.fields[i].type, terms));
      }
      return rows;
    default:
      for (Number value = *type.range.low; value <= *type.range.high; value = value + 1) rows.push_back({value});
      return rows;
  }
}

}  // namespace

std::vector<Scalar> scalarsOf(const TypePtr& type, const std::string& name) {
  std::vector<Scalar> scalars;
  addScalars(type, name, false, scalars);
  return scalars;
}

uint32_t offsetOfField(const Type& type, size_t field) {
  uint32_t offset = hasTag(type) ? 1 : 0;
  for (size_t i = 0; i < field; ++i) offset += type.fields[i].type->width;
  return offset;
}

uint32_t offsetOfElement(const Type& type, size_t position) {
  return (type.is(Type::Kind::List) ? 1 : 0) + position * type.element->width;
}

std::vector<Term> blankOf(const Type& type, Terms& terms) {
  std::vector<Term> scalars;
  addBlank(type, terms, scalars);
  return scalars;
}

Flat flatten(const Datum& datum, const Type& type, Terms& terms, const std::string& name, Place place) {
  Flattener flattener(terms, place);
  flattener.add(datum, type, name);
  return std::move(flattener.flat);
}

Datum rebuild(const TypePtr& type, std::span<const Term> scalars, Terms& terms) {
  const Term* next = scalars.data();
  return rebuildNext(type, next, terms);
}

std::vector<Term> normalised(const TypePtr& type, std::span<const Term> scalars, Terms& terms) {
  Datum datum = rebuild(type, scalars, terms);
  distrust(datum, terms);
  return flatten(datum, *type, terms).scalars;
}

Term isCanonical(const TypePtr& type, std::span<const Term> scalars, Terms& terms) {
  std::vector<Term> tests = normalised(type, scalars, terms);
  for (size_t i = 0; i < tests.size(); ++i) tests[i] = equal(tests[i], scalars[i]);
  return terms.all(tests);
}

Universe::Universe(const TypePtr& type, Terms& terms) : scalars(rowsOf(*type, terms)) {
  const std::vector<Scalar> layout = scalarsOf(type, {});
  std::vector<Term> constants(layout.size());
  for (const Row& row : scalars) {
    for (size_t i = 0; i < row.size(); ++i) constants[i] = terms.constant(layout[i].sort(), row[i]);
    positions[row] = values.size();
    values.push_back(rebuild(type, constants, terms));
  }
}

std::vector<std::pair<uint32_t, Term>> Universe::find(std::span<const Term> wanted, Terms& terms) const {
  std::vector<std::pair<uint32_t, Term>> found;
  if (std::all_of(wanted.begin(), wanted.end(), [](Term scalar) { return scalar.isConstant(); })) {
    Row row;
    for (const Term scalar : wanted) row.push_back(scalar.value());
    if (const auto entry = positions.find(row); entry != positions.end())
      found.emplace_back(entry->second, terms.boolean(true));
    return found;
  }
  std::vector<Term> tests(wanted.size());
  for (uint32_t position = 0; position < scalars.size(); ++position) {
    const Row& row = scalars[position];
    const auto mayBe = [](Term scalar, const Number& value) { return scalar.range().contains(value); };
    if (!std::equal(wanted.begin(), wanted.end(), row.begin(), mayBe)) continue;
    for (size_t i = 0; i < row.size(); ++i) tests[i] = equal(wanted[i], row[i]);
    if (const Term when = terms.all(tests); !when.isFalse()) found.emplace_back(position, when);
  }
  return found;
}

TypePtr storedSetOf(const TypePtr& element, Terms& terms) {
  Type type{.kind = Type::Kind::Set, .element = element, .universe = std::make_shared<Universe>(element, terms)};
  type.width = type.universe->values.size();
  return std::make_shared<const Type>(std::move(type));
}

TypePtr storedBagOf(const TypePtr& element, uint32_t length, Terms& terms) {
  Type type = *storedSetOf(element, terms);
  type.kind = Type::Kind::Bag;
  type.length = length;
  ++type.width;
  return std::make_shared<const Type>(std::move(type));
}

void permute(const Type& type, const Swap& swap, uint32_t from, uint32_t to, std::vector<uint32_t>& image) {
  if (type.width > 0) image[from] = to;  // A scalar, or a size, tag or flag. What has none sets this again.
  if (type.universe) {
    const std::vector<Scalar> layout = scalarsOf(type.element, {});
    std::vector<uint32_t> inner(layout.size());
    permute(*type.element, swap, 0, 0, inner);
    const uint32_t first = type.is(Type::Kind::Bag) ? 1 : 0;
    Row swapped(layout.size());
    for (uint32_t position = 0; position < type.universe->scalars.size(); ++position) {
      const Row& row = type.universe->scalars[position];
      for (size_t i = 0; i < row.size(); ++i)
        swapped[inner[i]] = swap.changes(layout[i].type) ? swap(row[i].small()) : row[i];
      image[from + first + position] = to + first + type.universe->positions.at(swapped);
    }
  } else if (type.is(Type::Kind::Optional) && !type.isPacked()) {
    permute(*type.element, swap, from + 1, to + 1, image);
  }
  for (uint32_t i = 0; type.isSequence() && i < type.length; ++i) {
    permute(*type.element, swap, from + offsetOfElement(type, i),
            to + offsetOfElement(type, swap.moves(type.index) ? swap(i) : i), image);
  }
  for (size_t i = 0; i < type.fields.size(); ++i)
    permute(*type.fields[i].type, swap, from + offsetOfField(type, i), to + offsetOfField(type, i), image);
}

}  // namespace fsmcheck::model
