#include "model/data/datum.hpp"

#include <algorithm>

namespace fsmcheck::model {
namespace {

size_t universeSize(const Datum& set) { return set.storedAs ? set.storedAs->width : 0; }

bool areStoredAlike(const Datum& a, const Datum& b) {
  return a.storedAs && b.storedAs && isSame(*a.storedAs->element, *b.storedAs->element);
}

/// Whether two sets have the same items, and differ only in which are present.
bool areAligned(const Datum& a, const Datum& b) {
  return areStoredAlike(a, b) && a.items.size() == universeSize(a) && b.items.size() == a.items.size();
}

Datum iteOfSets(Term condition, Datum then, Datum otherwise) {
  if (areAligned(then, otherwise)) {
    for (size_t i = 0; i < then.weights.size(); ++i)
      then.weights[i] = ite(condition, then.weights[i], otherwise.weights[i]);
    return then;
  }
  for (Term& weight : then.weights) weight = condition && weight;
  for (Term& weight : otherwise.weights) weight = !condition && weight;
  return setUnion(std::move(then), otherwise);
}

}  // namespace

Datum placeholder(const TypePtr& type, Terms& terms) {
  Datum datum{type};
  if (type->isScalar()) datum.term = terms.constant(type->sort(), type->range.low.value_or(0));
  if (type->is(Type::Kind::Optional)) datum.term = terms.boolean(false);
  if (type->is(Type::Kind::Message)) datum.term = terms.integer(0);
  if (type->isSequence()) datum.term = terms.integer(type->is(Type::Kind::Array) ? type->length : 0);
  if (type->is(Type::Kind::Array)) datum.items.assign(type->length, placeholder(type->element, terms));
  for (const Field& field : type->fields) datum.items.push_back(placeholder(field.type, terms));
  return datum;
}

Datum widened(Datum datum, const TypePtr& type, Terms& terms) {
  if (datum.type == type) return datum;
  if (type->is(Type::Kind::Optional) && !datum.is(Type::Kind::Optional)) {
    Datum optional{type, terms.boolean(true)};
    optional.items.push_back(widened(std::move(datum), type->element, terms));
    return optional;
  }
  if (type->element) {
    for (Datum& item : datum.items) item = widened(std::move(item), type->element, terms);
  }
  datum.type = type;
  return datum;
}

void forEachTerm(Datum& datum, absl::FunctionRef<void(Term&)> visit) {
  if (!datum.term.isNull()) visit(datum.term);
  for (Term& weight : datum.weights) visit(weight);
  for (Datum& item : datum.items) forEachTerm(item, visit);
}

bool isConstant(const Datum& datum) {
  return (datum.term.isNull() || datum.term.isConstant()) &&
         std::all_of(datum.weights.begin(), datum.weights.end(), [](Term weight) { return weight.isConstant(); }) &&
         std::all_of(datum.items.begin(), datum.items.end(), [](const Datum& item) { return isConstant(item); });
}

Term equal(const Datum& a, const Datum& b, Terms& terms) {
  if (a.type->isScalar()) return equal(a.term, b.term);
  std::vector<Term> conditions;
  if (a.is(Type::Kind::Set)) {
    if (!areAligned(a, b)) return isSubset(a, b, terms) && isSubset(b, a, terms);
    for (size_t i = 0; i < a.weights.size(); ++i) conditions.push_back(equal(a.weights[i], b.weights[i]));
    return terms.all(conditions);
  }
  if (!a.term.isNull()) conditions.push_back(equal(a.term, b.term));
  for (size_t i = 0; i < std::min(a.items.size(), b.items.size()); ++i) {
    if (!conditions.empty() && conditions.back().isFalse()) break;
    Term matters = terms.boolean(true);
    if (a.is(Type::Kind::Optional)) matters = a.term.isConstant() ? a.term : b.term;
    if (a.is(Type::Kind::List)) matters = isPresent(a.term.isConstant() ? a : b, i);
    if (!matters.isFalse()) conditions.push_back(implies(matters, equal(a.items[i], b.items[i], terms)));
  }
  return terms.all(conditions);
}

Datum ite(Term condition, const Datum& then, const Datum& otherwise, Terms& terms) {
  if (condition.isConstant()) return condition.isTrue() ? then : otherwise;
  if (then.is(Type::Kind::Set)) return iteOfSets(condition, then, otherwise);
  Datum result{then.type};
  if (!then.term.isNull()) result.term = ite(condition, then.term, otherwise.term);
  if (areStoredAlike(then, otherwise) && then.items.size() == otherwise.items.size())
    result.storedAs = then.storedAs->length < otherwise.storedAs->length ? then.storedAs : otherwise.storedAs;
  for (size_t i = 0; i < std::max(then.items.size(), otherwise.items.size()); ++i) {
    result.items.push_back(i >= then.items.size()        ? otherwise.items[i]
                           : i >= otherwise.items.size() ? then.items[i]
                                                         : ite(condition, then.items[i], otherwise.items[i], terms));
  }
  return result;
}

Datum select(Term index, std::span<const Datum> options, Terms& terms) {
  if (index.isConstant())
    return options[Interval{0, std::ssize(options) - 1}.contains(index.value()) ? index.value().small() : 0];
  if (options[0].type->isScalar()) {
    std::vector<Term> scalars;
    for (const Datum& option : options) scalars.push_back(option.term);
    return {options[0].type, select(index, scalars)};
  }
  Datum result = options[0];
  for (size_t i = 1; i < options.size(); ++i)
    result = ite(equal(index, static_cast<int64_t>(i)), options[i], result, terms);
  return result;
}

Term isPresent(const Datum& collection, size_t position) {
  if (collection.is(Type::Kind::Set)) return collection.weights[position];
  return less(collection.term.store().integer(static_cast<int64_t>(position)), collection.term);
}

Term contains(const Datum& collection, const Datum& item, Terms& terms) {
  std::vector<Term> ways;
  size_t next = 0;
  if (collection.is(Type::Kind::Set) && collection.storedAs && collection.storedAs->element->isOrdinal() &&
      item.type->isScalar() && !item.is(Type::Kind::Real)) {
    const Interval& range = collection.storedAs->element->range;
    next = universeSize(collection);
    ways.push_back(within(item.term, range) &&
                   select(item.term - terms.integer(*range.low), std::span(collection.weights).first(next)));
  }
  for (; next < collection.items.size(); ++next) {
    const Term present = isPresent(collection, next);
    if (!present.isFalse()) ways.push_back(present && equal(collection.items[next], item, terms));
  }
  return terms.any(ways);
}

Term sizeOf(const Datum& collection, Terms& terms) {
  if (!collection.is(Type::Kind::Set)) return collection.term;
  std::vector<Term> addends{terms.integer(0)};
  for (const Term weight : withoutRepeats(collection, terms).weights)
    addends.push_back(ite(weight, terms.integer(1), terms.integer(0)));
  return terms.sum(addends);
}

Datum withoutRepeats(Datum set, Terms& terms) {
  for (size_t i = set.items.size(); i-- > universeSize(set);) {
    std::vector<Term> earlier;
    for (size_t j = 0; j < i && !set.weights[i].isFalse(); ++j) {
      if (!set.weights[j].isFalse()) earlier.push_back(set.weights[j] && equal(set.items[j], set.items[i], terms));
    }
    set.weights[i] = set.weights[i] && !terms.any(earlier);
  }
  return set;
}

Datum setUnion(Datum a, const Datum& b) {
  if (b.storedAs && !a.storedAs) return setUnion(b, a);
  const size_t shared = areStoredAlike(a, b) ? universeSize(a) : 0;
  for (size_t i = 0; i < b.items.size(); ++i) {
    if (i < shared) {
      a.weights[i] = a.weights[i] || b.weights[i];
    } else if (!b.weights[i].isFalse()) {
      a.items.push_back(b.items[i]);
      a.weights.push_back(b.weights[i]);
    }
  }
  return a;
}

Datum setFiltered(Datum a, const Datum& b, bool keepsShared, Terms& terms) {
  const bool aligned = areAligned(a, b);
  for (size_t i = 0; i < a.items.size(); ++i) {
    if (a.weights[i].isFalse()) continue;
    const Term shared = aligned ? b.weights[i] : contains(b, a.items[i], terms);
    a.weights[i] = a.weights[i] && (keepsShared ? shared : !shared);
  }
  return a;
}

Term isSubset(const Datum& a, const Datum& b, Terms& terms) {
  return !terms.any(setFiltered(a, b, false, terms).weights);
}

Datum concatenation(const Datum& a, const Datum& b, Terms& terms) {
  const auto length = static_cast<uint32_t>(a.items.size() + b.items.size());
  Datum joined{listOf(a.type->element, length), a.term + b.term};
  for (size_t i = 0; i < length; ++i) {
    // Unused room stays as it is in `a`, and so blank if it was. What lies beyond `a`'s room may hold anything.
    Datum item = i < a.items.size() ? a.items[i] : b.items[std::min(i, b.items.size() - 1)];
    for (size_t j = 0; j < b.items.size() && j <= i; ++j)
      item = ite(equal(a.term, static_cast<int64_t>(i - j)) && isPresent(b, j), b.items[j], item, terms);
    joined.items.push_back(std::move(item));
  }
  if (a.storedAs) joined.storedAs = listOf(a.storedAs->element, std::min<uint32_t>(a.storedAs->length, a.items.size()));
  return joined;
}

Datum restOf(Datum list, Terms& terms) {
  if (list.items.empty()) return list;
  list.items.erase(list.items.begin());
  list.term = list.term - terms.integer(1);
  if (list.storedAs) list.storedAs = listOf(list.storedAs->element, std::max(list.storedAs->length, 1U) - 1);
  return list;
}

}  // namespace fsmcheck::model
