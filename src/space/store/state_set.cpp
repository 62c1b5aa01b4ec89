#include "space/store/state_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <future>
#include <mutex>

#include "space/store/hash.hpp"

namespace fsmcheck::search {
namespace {

constexpr size_t kFirstSetSlots = 2048;

}  // namespace

StateSet::StateSet(unsigned bits, const Budget& budget)
    : bits_(bits), table_(kFirstSetSlots, budget), shift_(64 - std::countr_zero(kFirstSetSlots)) {}

bool StateSet::hasRoom() const {
  // Every thread that is adding may yet add a whole batch.
  return isBitmap_ || size_ + adders_ * kLargestBatch <= table_.size() / 4 * 3;
}

size_t StateSet::add(const Word* keys, size_t count, Word* fresh, const Budget& budget) {
  while (true) {
    {
      const std::shared_lock lock(growing_);
      ++adders_;
      if (hasRoom()) {
        const size_t added = isBitmap_ ? addToBitmap(keys, count, fresh) : addToTable(keys, count, fresh);
        size_ += added;
        --adders_;
        return added;
      }
      --adders_;
    }
    const std::unique_lock lock(growing_);
    if (!isBitmap_ && size_ + kLargestBatch > table_.size() / 8 * 5) grow(budget);
  }
}

size_t StateSet::addToBitmap(const Word* keys, size_t count, Word* fresh) {
  Word* const bitmap = table_.data();
  for (size_t i = 0; i < count; ++i) __builtin_prefetch(bitmap + keys[i] / 64);
  size_t added = 0;
  for (size_t i = 0; i < count; ++i) {
    const std::atomic_ref<Word> word(bitmap[keys[i] / 64]);
    const Word bit = Word{1} << keys[i] % 64;
    if ((word.load(std::memory_order_relaxed) & bit) != 0) continue;
    if ((word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0) fresh[added++] = keys[i];
  }
  return added;
}

size_t StateSet::addToTable(const Word* keys, size_t count, Word* fresh) {
  constexpr size_t kAhead = 24;
  Word* const table = table_.data();
  const size_t last = table_.size() - 1;
  std::array<Word, kLargestBatch + kAhead> homes;
  for (size_t i = 0; i < count; ++i) homes[i] = hashWords(keys + i, 1) >> shift_;
  std::fill_n(homes.begin() + count, kAhead, 0);
  for (size_t i = 0; i < kAhead; ++i) __builtin_prefetch(table + homes[i]);

  size_t added = 0;
  for (size_t i = 0; i < count; ++i) {
    __builtin_prefetch(table + homes[i + kAhead]);
    const Word key = keys[i];
    if (key == 0) [[unlikely]] {
      if (!hasZero_.exchange(true)) fresh[added++] = key;
      continue;
    }
    for (size_t at = homes[i];; at = (at + 1) & last) {
      const std::atomic_ref<Word> slot(table[at]);
      Word found = slot.load(std::memory_order_relaxed);
      if (found == 0 && slot.compare_exchange_strong(found, key, std::memory_order_relaxed)) {
        fresh[added++] = key;
        break;
      }
      if (found == key) break;
    }
  }
  return added;
}

void StateSet::grow(const Budget& budget) {
  const size_t slots = table_.size() * (table_.size() < Pages::kHugeWords ? 4 : 2);
  constexpr size_t kBitmapAllowance = 8;
  const bool toBitmap = bits_ < 64 && (Word{1} << bits_) / 64 <= slots * kBitmapAllowance;
  const Pages old = std::exchange(table_, Pages(toBitmap ? (Word{1} << bits_) / 64 + 1 : slots, budget));
  isBitmap_ = toBitmap;
  shift_ = 64 - std::countr_zero(slots);
  if (isBitmap_) table_.data()[0] = Word{hasZero_};

  // The other threads of the search are waiting, so their cores are free.
  const size_t threads = std::clamp<size_t>(old.size() / Pages::kHugeWords, 1, std::bit_floor(budget.jobs()));
  const size_t share = old.size() / threads;
  std::vector<std::future<void>> helpers;
  for (size_t first = share; first < old.size(); first += share) {
    helpers.push_back(std::async(std::launch::async, [&, first] { moveOver(old, first, first + share); }));
  }
  moveOver(old, 0, share);
  for (auto& helper : helpers) helper.get();
}

/// Both tables are in the order of the hash's top bits, so this goes through each from end to end.
void StateSet::moveOver(const Pages& old, size_t first, size_t end) {
  Word* const table = table_.data();
  const size_t last = table_.size() - 1;
  std::array<Word, kLargestBatch> keys;
  for (size_t from = first; from < end; from += kLargestBatch) {
    size_t count = 0;
    for (const Word key : std::span(old.data() + from, kLargestBatch)) {
      keys[count] = key;
      count += key != 0 ? 1 : 0;
    }
    if ((from + kLargestBatch) % Pages::kHugeWords == 0) old.release(from + kLargestBatch - Pages::kHugeWords);
    for (const Word key : std::span(keys).first(count)) {
      if (isBitmap_) {
        std::atomic_ref(table[key / 64]).fetch_or(Word{1} << key % 64, std::memory_order_relaxed);
        continue;
      }
      for (size_t at = hashWords(&key, 1) >> shift_;; at = (at + 1) & last) {
        const std::atomic_ref<Word> slot(table[at]);
        Word found = slot.load(std::memory_order_relaxed);
        if (found == 0 && slot.compare_exchange_strong(found, key, std::memory_order_relaxed)) break;
      }
    }
  }
}

}  // namespace fsmcheck::search
