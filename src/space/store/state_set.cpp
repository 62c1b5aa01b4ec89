#include "space/store/state_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <future>
#include <mutex>

#include "space/store/hash.hpp"

namespace fsmcheck::search {
namespace {

constexpr size_t kFirstSlots = 2048;
constexpr Word kOccupied = Word{1} << 63;  // Tells an inline state of all zeros from an empty slot.
constexpr unsigned kAddressBits = 48;

const Word* addressIn(Word slot) { return std::bit_cast<const Word*>(slot & ((Word{1} << kAddressBits) - 1)); }

}  // namespace

StateSet::StateSet(size_t words, unsigned bits, const Budget& budget)
    : words_(words),
      bits_(bits),
      form_(words == 1 && bits < 64 ? Form::Inline : Form::Addresses),
      table_(kFirstSlots, budget),
      shift_(64 - std::countr_zero(kFirstSlots)) {}

bool StateSet::hasRoom() const {
  // Every thread that is adding may yet add a whole batch.
  return form_ == Form::Bitmap || size_ + adders_ * kLargestBatch <= table_.size() / 4 * 3;
}

size_t StateSet::add(const Word* states, size_t count, Word* fresh, const Budget& budget) {
  while (true) {
    {
      const std::shared_lock lock(growing_);
      ++adders_;
      if (hasRoom()) {
        const size_t added = form_ == Form::Bitmap   ? addToBitmap(states, count, fresh)
                             : form_ == Form::Inline ? addToTable<true>(states, count, fresh)
                                                     : addToTable<false>(states, count, fresh);
        size_ += added;
        --adders_;
        return added;
      }
      --adders_;
    }
    const std::unique_lock lock(growing_);
    if (form_ != Form::Bitmap && size_ + kLargestBatch > table_.size() / 8 * 5) grow(budget);
  }
}

size_t StateSet::addToBitmap(const Word* states, size_t count, Word* fresh) {
  Word* const bitmap = table_.data();
  for (size_t i = 0; i < count; ++i) __builtin_prefetch(bitmap + states[i] / 64);
  size_t added = 0;
  for (size_t i = 0; i < count; ++i) {
    const std::atomic_ref<Word> word(bitmap[states[i] / 64]);
    const Word bit = Word{1} << states[i] % 64;
    if ((word.load(std::memory_order_relaxed) & bit) != 0) continue;
    if ((word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0) fresh[added++] = states[i];
  }
  return added;
}

template <bool kInline>
size_t StateSet::addToTable(const Word* states, size_t count, Word* fresh) {
  constexpr size_t kAhead = 24;
  const size_t words = kInline ? 1 : words_;
  Word* const table = table_.data();
  const size_t last = table_.size() - 1;
  const unsigned shift = shift_;
  std::array<Word, kLargestBatch + kAhead> hashes;
  for (size_t i = 0; i < count; ++i) hashes[i] = hashWords(states + i * words, words);
  std::fill_n(hashes.begin() + count, kAhead, 0);
  for (size_t i = 0; i < kAhead; ++i) __builtin_prefetch(table + (hashes[i] >> shift));

  size_t added = 0;
  for (size_t i = 0; i < count; ++i) {
    __builtin_prefetch(table + (hashes[i + kAhead] >> shift));
    const Word* const state = states + i * words;
    Word* const copy = fresh + added * words;
    const Word entry = kInline ? *state | kOccupied : hashes[i] << kAddressBits | std::bit_cast<Word>(copy);
    for (size_t at = hashes[i] >> shift;; at = (at + 1) & last) {
      const std::atomic_ref<Word> slot(table[at]);
      Word found = slot.load(std::memory_order_acquire);
      if (found == 0) {
        std::copy_n(state, words, copy);
        if (slot.compare_exchange_strong(found, entry, std::memory_order_acq_rel)) {
          ++added;
          break;
        }
      }
      if (kInline ? found == entry : (found ^ entry) >> kAddressBits == 0 && sameWords(state, addressIn(found), words))
        break;
    }
  }
  return added;
}

void StateSet::grow(const Budget& budget) {
  const size_t slots = table_.size() * (table_.size() < Pages::kHugeWords ? 4 : 2);
  constexpr size_t kBitmapAllowance = 8;
  const bool toBitmap = form_ == Form::Inline && (Word{1} << bits_) / 64 <= slots * kBitmapAllowance;
  const Pages old = std::exchange(table_, Pages(toBitmap ? (Word{1} << bits_) / 64 + 1 : slots, budget));
  shift_ = 64 - std::countr_zero(slots);

  // The other threads of the search are waiting, so their cores are free.
  const size_t threads = std::clamp<size_t>(old.size() / Pages::kHugeWords, 1, std::bit_floor(budget.jobs()));
  const size_t share = old.size() / threads;
  std::vector<std::future<void>> helpers;
  for (size_t first = share; first < old.size(); first += share) {
    helpers.push_back(std::async(std::launch::async, [&, first] { moveOver(old, first, first + share, toBitmap); }));
  }
  moveOver(old, 0, share, toBitmap);
  for (auto& helper : helpers) helper.get();
  if (toBitmap) form_ = Form::Bitmap;
}

/// Both tables are in the order of the hash's top bits, so this goes through each from end to end.
void StateSet::moveOver(const Pages& old, size_t first, size_t end, bool toBitmap) {
  Word* const table = table_.data();
  const size_t last = table_.size() - 1;
  std::array<Word, kLargestBatch> entries;
  for (size_t from = first; from < end; from += kLargestBatch) {
    size_t count = 0;
    for (const Word entry : std::span(old.data() + from, kLargestBatch)) {
      entries[count] = entry;
      count += entry != 0 ? 1 : 0;
    }
    if ((from + kLargestBatch) % Pages::kHugeWords == 0) old.release(from + kLargestBatch - Pages::kHugeWords);
    for (size_t i = 0; form_ == Form::Addresses && i < count; ++i) __builtin_prefetch(addressIn(entries[i]));
    for (const Word entry : std::span(entries).first(count)) {
      const Word state = entry & ~kOccupied;
      if (toBitmap) {
        std::atomic_ref(table[state / 64]).fetch_or(Word{1} << state % 64, std::memory_order_relaxed);
        continue;
      }
      size_t at = hashWords(form_ == Form::Inline ? &state : addressIn(entry), words_) >> shift_;
      for (Word empty = 0; !std::atomic_ref(table[at]).compare_exchange_strong(empty, entry, std::memory_order_relaxed);
           empty = 0) {
        at = (at + 1) & last;
      }
    }
  }
}

}  // namespace fsmcheck::search
