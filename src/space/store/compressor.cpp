#include "space/store/compressor.hpp"

#include <algorithm>

namespace fsmcheck::search {

uint32_t ChunkTable::add(const Chunk& chunk, const Budget& budget) {
  // The lock is mostly held for less time than it takes to fall asleep.
  constexpr int kSpins = 200;
  std::unique_lock lock(adding_, std::defer_lock);
  for (int spin = 0; spin < kSpins && !lock.try_lock();) ++spin;
  if (!lock) lock.lock();

  if (const uint32_t number = find(*index_, chunk); number != kMissing) return number;
  if (size_ >= index_.load()->mask / 2) grow(budget);
  const uint64_t place = size_ + kFirstSegment;
  const int segment = static_cast<int>(std::bit_width(place)) - 1;
  if (!segments_[segment]) segments_[segment] = std::bit_cast<Chunk*>(storage_.emplace_back(2 * place, budget).data());
  segments_[segment][place ^ uint64_t{1} << segment] = chunk;
  enter(*index_, size_);
  return size_++;
}

void ChunkTable::enter(const Index& index, uint32_t number) const {
  const Word hash = hashOf((*this)[number]);
  uint32_t at = hash >> 32;
  while (std::atomic_ref(index.slots[at & index.mask]).load(std::memory_order_relaxed) != 0) ++at;
  const uint32_t slot = (static_cast<uint32_t>(hash >> 8) & ~index.mask) | (number + 1);
  std::atomic_ref(index.slots[at & index.mask]).store(slot, std::memory_order_release);
}

void ChunkTable::grow(const Budget& budget) {
  const Index& old = *index_;
  if (old.mask >= INT32_MAX) throw Undecided("there are too many states to number");
  constexpr size_t kFirstSlots = 1024;
  const size_t slots = std::max(kFirstSlots, (size_t{old.mask} + 1) * (old.mask < Pages::kHugeWords / 4 ? 4 : 2));
  Pages pages(slots / 2, budget);
  auto* const first = std::bit_cast<uint32_t*>(pages.data());
  const Index& index = indices_.emplace_back(Index{first, static_cast<uint32_t>(slots - 1), std::move(pages)});
  for (uint32_t number = 0; number < size_; ++number) enter(index, number);
  index_.store(&index, std::memory_order_release);
  // Whoever still reads the old one finds it empty, and so comes here to look again.
  for (size_t word = 0; word + Pages::kHugeWords <= old.pages.size(); word += Pages::kHugeWords)
    old.pages.release(word);
}

Compressor::Compressor(size_t words) : words_(words), treeWords_(words) {
  for (uint32_t first = 0; treeWords_ - first > 1;) {
    const auto end = static_cast<uint32_t>(treeWords_);
    const uint32_t width = end - first == 2 ? 1 : 2;
    for (uint32_t chunk = 0; first < end; ++chunk, first += width) {
      const Field number{end + chunk / 2, chunk % 2 * 32, UINT32_MAX};
      // Places may share a table, and in a very wide state they must.
      constexpr size_t kMostTables = 32;
      if (tables_.size() < kMostTables) tables_.emplace_back();
      nodes_.push_back({first, std::min(first + width, end) - 1, number, &tables_[nodes_.size() % kMostTables]});
      treeWords_ = number.word + 1;
    }
    first = end;
  }
}

Compressor::Batch::Batch(Compressor& compressor)
    : compressor_(compressor),
      words_(compressor.words_),
      treeWords_(compressor.treeWords_),
      room_(std::clamp<size_t>(kMost * 16 / treeWords_, 1, kMost)),
      trees_(room_ * treeWords_) {}

size_t Compressor::Batch::flush(Word* keys, const Budget& budget) {
  const size_t count = std::exchange(size_, 0);
  std::array<Word*, kMost> room;
  for (const auto [first, last, number, table] : compressor_.nodes_) {
    size_t differing = 0;
    for (size_t i = 0; i < count; ++i) {
      const Word* const tree = room[differing] = &trees_[i * treeWords_];
      differing += ((tree[first] ^ likes_[i][first]) | (tree[last] ^ likes_[i][last])) != 0 ? 1 : 0;
    }
    const std::span<Word* const> changed(room.data(), differing);
    if (differing > 1 && table->isLarge()) {
      for (const Word* tree : changed) table->prefetchSlot({tree[first], tree[last]});
      for (const Word* tree : changed) table->prefetchChunk({tree[first], tree[last]});
    }
    for (Word* tree : changed) number.write(tree, table->numberOf({tree[first], tree[last]}, budget));
  }
  for (size_t i = 0; i < count; ++i) keys[i] = trees_[(i + 1) * treeWords_ - 1];
  return count;
}

}  // namespace fsmcheck::search
