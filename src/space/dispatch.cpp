#include "space/dispatch.hpp"

#include <algorithm>
#include <numeric>

namespace fsmcheck::search {
namespace {

uint32_t keyOf(const Field& field) { return field.word * 64 + field.shift; }

}  // namespace

void Dispatch::Builder::reserve(size_t guards) {
  guards_.reserve(guards);
  pins_.reserve(guards);
}

void Dispatch::Builder::add(uint32_t item, Term guard, std::span<const Pin> pins) {
  if (guard.isFalse()) return;
  const auto first = static_cast<uint32_t>(pins_.size());
  for (const Pin& pin : pins) addPin(pin);
  const uint32_t parts = splitOf(guard);
  for (const Pin& pin : splits_[parts].pins) addPin(pin);
  guards_.push_back({item, first, static_cast<uint32_t>(pins_.size() - first), parts});
}

uint32_t Dispatch::Builder::splitOf(Term guard) {
  const auto [known, isNew] = splitIndices_.try_emplace(guard, splits_.size());
  if (!isNew) return known->second;
  Split& parts = splits_.emplace_back();
  std::vector<Term> rest;
  for (const Term conjunct : split(Op::And, guard)) {
    if (const auto pin = compiler_.pinOf(conjunct)) {
      parts.pins.push_back(*pin);
    } else {
      rest.push_back(conjunct);
    }
  }
  parts.rest = guard.store().all(rest);
  return known->second;
}

void Dispatch::Builder::addPin(const Pin& pin) {
  const uint32_t key = keyOf(pin.field);
  if (pins_.empty() || pins_.back().key != key) fields_.try_emplace(key, pin.field);
  pins_.push_back({pin.bits, key});
}

void Dispatch::Builder::addCheck(Dispatch& dispatch, const Guard& guard) {
  absl::InlinedVector<Pin, 4> pins;
  for (const ShortPin& pin : pinsOf(guard)) pins.push_back({fields_.at(pin.key), pin.bits});
  const Entry entry = compiler_.condition(splits_[guard.split].rest, pins);
  dispatch.checks_.push_back({entry, guard.item, openingOf(dispatch, entry)});
}

Dispatch Dispatch::Builder::build() {
  Dispatch dispatch;
  dispatch.checks_.reserve(guards_.size());
  dispatch.mostMatches_ = fill(dispatch, 0, guards_);
  return dispatch;
}

uint32_t Dispatch::Builder::openingOf(Dispatch& dispatch, Entry guard) {
  const auto [known, isNew] = openings_.try_emplace(guard, dispatch.openings_.size());
  if (!isNew) return known->second;
  const std::vector<Instruction>& code = compiler_.programs().code;
  const auto isTest = [&](Entry at) { return at > kTrue && code[at].kind == Instruction::Kind::Test; };
  const auto testAt = [&](Entry at) {
    return isTest(at) ? Test{code[at].a.mask, static_cast<Word>(code[at].a.offset), code[at].b.mask, code[at].a.word}
                      : Test();
  };
  const auto pass = [&](Entry at, Entry test, bool holds) {
    return at == test && isTest(at) ? (holds ? code[at].yes : code[at].no) : at;
  };
  const Entry second = pass(guard, guard, isTest(pass(guard, guard, true)));
  Opening& opening = dispatch.openings_.emplace_back(Opening{testAt(guard), testAt(second)});
  for (unsigned outcomes = 0; outcomes < 4; ++outcomes) {
    opening.next[outcomes] = pass(pass(guard, guard, outcomes >= 2), second, outcomes % 2 == 1);
  }
  return known->second;
}

size_t Dispatch::Builder::fill(Dispatch& dispatch, uint32_t branch, std::span<Guard> guards) {
  // Each guard goes under the look-up, among its pins, that serves the most guards. That pin is moved to its end.
  absl::flat_hash_map<uint32_t, uint32_t> served;
  for (const Guard& guard : guards) {
    for (const ShortPin& pin : pinsOf(guard)) ++served[pin.key];
  }
  for (auto& [key, count] : served) {
    constexpr uint32_t kFewest = 3;
    constexpr uint64_t kSparsest = 16;
    if (count < kFewest || fields_.at(key).mask >= kSparsest * count) count = 0;
  }
  const auto worth = [&](const ShortPin& pin) { return std::pair(served.at(pin.key), ~pin.key); };
  std::vector<Guard> looked;
  dispatch.branches_[branch].firstCheck = dispatch.checks_.size();
  for (const Guard& guard : guards) {
    const std::span<ShortPin> pins = pinsOf(guard);
    const auto best = std::max_element(pins.begin(), pins.end(),
                                       [&](const ShortPin& a, const ShortPin& b) { return worth(a) < worth(b); });
    if (best == pins.end() || worth(*best).first == 0) {
      addCheck(dispatch, guard);
    } else {
      std::swap(*best, pins.back());
      looked.reserve(guards.size());
      looked.push_back({guard.item, guard.firstPin, guard.pinCount - 1, guard.split});
    }
  }
  dispatch.branches_[branch].endCheck = dispatch.checks_.size();

  size_t most = guards.size() - looked.size();
  const auto chosen = [&](const Guard& guard) -> const ShortPin& { return pins_[guard.firstPin + guard.pinCount]; };
  // Last first, since each look-up must know the one that follows it.
  while (!looked.empty()) {
    const uint32_t key = chosen(looked.back()).key;
    const Field field = fields_.at(key);
    const auto isOther = [&](const Guard& guard) { return chosen(guard).key != key; };
    const auto group = std::none_of(looked.begin(), looked.end(), isOther)
                           ? looked.begin()
                           : std::stable_partition(looked.begin(), looked.end(), isOther);
    std::vector<uint32_t> ends(field.mask + 2);
    std::for_each(group, looked.end(), [&](const Guard& guard) { ++ends[chosen(guard).bits + 1]; });
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    const std::span<Guard> sorted = guards.first(looked.end() - group);
    std::for_each(group, looked.end(), [&](const Guard& guard) { sorted[ends[chosen(guard).bits]++] = guard; });
    looked.erase(group, looked.end());

    const auto first = static_cast<uint32_t>(dispatch.branches_.size());
    const uint32_t following = std::exchange(dispatch.branches_[branch].next, dispatch.switches_.size());
    dispatch.switches_.push_back({field.word, field.shift, static_cast<uint32_t>(field.mask), first});
    dispatch.branches_.resize(first + field.mask + 1, {.next = following});
    size_t widest = 0;
    for (uint32_t bits = 0, begin = 0; bits <= field.mask; begin = ends[bits++]) {
      if (ends[bits] > begin)
        widest = std::max(widest, fill(dispatch, first + bits, sorted.subspan(begin, ends[bits] - begin)));
    }
    most += widest;
  }
  return most;
}

}  // namespace fsmcheck::search
