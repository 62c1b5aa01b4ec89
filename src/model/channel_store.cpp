#include "model/channel_store.hpp"

#include <algorithm>

#include "model/data/layout.hpp"

namespace fsmcheck::model {
namespace {

/// Whether `a` comes before `b`, scalar by scalar.
Term comesBefore(std::span<const Term> a, std::span<const Term> b, Terms& terms) {
  Term before = terms.boolean(false);
  for (size_t i = a.size(); i-- > 0;)
    before = ite(equal(a[i], b[i]), before, a[i].sort() == Sort::Bool ? b[i] : less(a[i], b[i]));
  return before;
}

}  // namespace

TypePtr channelContents(Channel::Kind kind, const TypePtr& messages, uint32_t capacity, Terms& terms) {
  constexpr double kMostCounted = 512;
  if (kind == Channel::Kind::Set) return storedSetOf(messages, terms);
  if (kind == Channel::Kind::Bag && countValues(*messages) <= kMostCounted)
    return storedBagOf(messages, capacity, terms);
  Type list = *listOf(messages, capacity);
  list.isSorted = kind == Channel::Kind::Bag;
  return std::make_shared<const Type>(std::move(list));
}

ChannelStore::ChannelStore(const Model& model, uint32_t message, std::span<const Term> arguments, Place place)
    : model_(model),
      terms_(*model.terms),
      variable_(model.channels[model.messages[message].channel].variable),
      held_(model.variables[variable_]),
      type_(*held_.type),
      scalars_(blankOf(*type_.element, terms_)),
      place_(place) {
  const uint32_t tag = message - model.channels[model.messages[message].channel].firstMessage;
  if (type_.element->fields.size() > 1) scalars_[0] = terms_.integer(tag);
  std::copy(arguments.begin(), arguments.end(), scalars_.begin() + offsetOfField(*type_.element, tag));
}

Term ChannelStore::isFull() const {
  return type_.is(Type::Kind::Set) ? terms_.boolean(false) : equal(slot(0), type_.length);
}

std::vector<Term> ChannelStore::cell(uint32_t position) const {
  if (position >= type_.length) return blankOf(*type_.element, terms_);
  std::vector<Term> scalars;
  for (uint32_t i = 0; i < scalars_.size(); ++i) scalars.push_back(slot(offsetOfElement(type_, position) + i));
  return scalars;
}

Term ChannelStore::isAt(uint32_t position) const {
  std::vector<Term> tests = cell(position);
  for (size_t i = 0; i < tests.size(); ++i) tests[i] = equal(tests[i], scalars_[i]);
  tests.push_back(less(terms_.integer(position), slot(0)));
  return terms_.all(tests);
}

Term ChannelStore::isOffered() const {
  std::vector<Term> ways;
  if (type_.universe) {
    for (const auto& [position, when] : type_.universe->find(scalars_, terms_))
      ways.push_back(when && (type_.is(Type::Kind::Set) ? slot(position) : !equal(slot(1 + position), 0)));
  } else {
    for (uint32_t i = 0; i < (type_.isSorted ? type_.length : 1); ++i) ways.push_back(isAt(i));
  }
  return terms_.any(ways);
}

Statement ChannelStore::assign(uint32_t offset, std::vector<Term> values) const {
  return {.index = variable_,
          .value = {terms_.integer(0)},
          .places = {held_.firstSlot + offset},
          .values = std::move(values),
          .place = place_};
}

/// For a bag of counts, or a set.
std::vector<Statement> ChannelStore::count(int64_t change) const {
  const bool isSet = type_.is(Type::Kind::Set);
  std::vector<Statement> statements = {isSet ? touch() : assign(0, {slot(0) + terms_.integer(change)})};
  for (const auto& [position, when] : type_.universe->find(scalars_, terms_)) {
    const uint32_t offset = position + (isSet ? 0 : 1);
    // No count passes the size. Saying so keeps it in its range for an engine that assumes no invariant.
    const Term within = isSet ? when : when && !equal(slot(offset), change > 0 ? type_.length : 0);
    statements.push_back(
        {.kind = Statement::Kind::If,
         .value = {within},
         .body = {assign(offset, {isSet ? terms_.boolean(true) : slot(offset) + terms_.integer(change)})},
         .place = place_});
  }
  return statements;
}

std::vector<Statement> ChannelStore::add() const {
  if (type_.universe) return count(1);
  Statement store = assign(offsetOfElement(type_, 0), scalars_);
  if (type_.isSorted) {
    store.values.clear();
    Term isEarlier = terms_.boolean(false);  // Whether it goes before this cell.
    for (uint32_t i = 0; i < type_.length; ++i) {
      const std::vector<Term> own = cell(i);
      const std::vector<Term> previous = i == 0 ? own : cell(i - 1);
      const Term isHere = equal(slot(0), i) || (less(terms_.integer(i), slot(0)) && comesBefore(scalars_, own, terms_));
      for (size_t j = 0; j < own.size(); ++j)
        store.values.push_back(ite(isEarlier, previous[j], ite(isHere, scalars_[j], own[j])));
      isEarlier = isEarlier || isHere;
    }
  } else {
    store.value.term = slot(0);
    for (uint32_t i = 1; i < type_.length; ++i) store.places.push_back(held_.firstSlot + offsetOfElement(type_, i));
  }
  return {std::move(store), assign(0, {slot(0) + terms_.integer(1)})};
}

std::vector<Statement> ChannelStore::remove() const {
  if (type_.is(Type::Kind::Set)) return {};
  if (type_.universe) return count(-1);
  std::vector<Term> values = {slot(0) - terms_.integer(1)};
  Term isPassed = terms_.boolean(!type_.isSorted);
  for (uint32_t i = 0; i < type_.length; ++i) {
    if (type_.isSorted) isPassed = isPassed || isAt(i);
    const std::vector<Term> own = cell(i);
    const std::vector<Term> next = cell(i + 1);
    for (size_t j = 0; j < own.size(); ++j) values.push_back(ite(isPassed, next[j], own[j]));
  }
  return {assign(0, std::move(values))};
}

}  // namespace fsmcheck::model
