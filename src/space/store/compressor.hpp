// Tree compression (Laarman, van de Pol and Weber): a state of any width as a key of one word.
//
// The state is cut into chunks of two words, and each chunk is replaced by its number in a table of the chunks seen at
// that place. The numbers are cut and replaced in the same way until they fit one word. States differ in few of their
// chunks, so the tables stay far smaller than the set of states.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <deque>
#include <mutex>
#include <vector>

#include "space/store/hash.hpp"
#include "space/store/pages.hpp"

namespace fsmcheck::search {

/// Numbers pairs of words, for any number of threads. Only adding a new one takes a lock.
class ChunkTable {
 public:
  using Chunk = std::array<Word, 2>;

  [[gnu::always_inline]] uint32_t numberOf(const Chunk& chunk, const Budget& budget) {
    const uint32_t number = find(*index_.load(std::memory_order_acquire), chunk);
    return number != kMissing ? number : add(chunk, budget);
  }
  /// Finding a chunk reads a slot and then a chunk. In a large table both miss the cache, unless these come first.
  bool isLarge() const { return index_.load(std::memory_order_acquire)->mask >= kLargeSlots; }
  void prefetchSlot(const Chunk& chunk) const {
    const Index& index = *index_.load(std::memory_order_acquire);
    __builtin_prefetch(index.slots + (hashOf(chunk) >> 32 & index.mask));
  }
  void prefetchChunk(const Chunk& chunk) const {
    const Index& index = *index_.load(std::memory_order_acquire);
    const uint32_t slot =
        std::atomic_ref(index.slots[hashOf(chunk) >> 32 & index.mask]).load(std::memory_order_acquire);
    if (slot != 0) __builtin_prefetch(&(*this)[(slot & index.mask) - 1]);
  }
  const Chunk& operator[](uint32_t number) const {
    const uint64_t place = uint64_t{number} + kFirstSegment;
    const int segment = static_cast<int>(std::bit_width(place)) - 1;
    return segments_[segment][place ^ uint64_t{1} << segment];
  }

 private:
  static constexpr uint32_t kMissing = UINT32_MAX;
  static constexpr uint64_t kFirstSegment = 256;
  static constexpr uint32_t kLargeSlots = 1 << 14;

  /// Open addressing. A slot holds a number plus one in its low bits, and bits of the hash in the rest.
  struct Index {
    uint32_t* slots;
    uint32_t mask;
    Pages pages;
  };

  /// It is on the path of every step, so its two products do not wait for each other.
  static Word hashOf(const Chunk& chunk) {
    const Word mixed = chunk[0] * 0x9E3779B97F4A7C15 + std::rotl(chunk[1] * 0xC2B2AE3D27D4EB4F, 32);
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15;
  }
  [[gnu::always_inline]] uint32_t find(const Index& index, const Chunk& chunk) const {
    const Word hash = hashOf(chunk);
    const auto tag = static_cast<uint32_t>(hash >> 8);
    for (uint32_t at = hash >> 32;; ++at) {
      const uint32_t slot = std::atomic_ref(index.slots[at & index.mask]).load(std::memory_order_acquire);
      if (slot == 0) return kMissing;
      const uint32_t number = (slot & index.mask) - 1;
      if (((slot ^ tag) & ~index.mask) == 0 && sameWords((*this)[number].data(), chunk.data(), 2)) return number;
    }
  }
  uint32_t add(const Chunk& chunk, const Budget& budget);
  void enter(const Index& index, uint32_t number) const;
  void grow(const Budget& budget);

  uint32_t noSlot_ = 0;
  Index empty_{&noSlot_, 0};
  std::atomic<const Index*> index_ = &empty_;
  std::array<Chunk*, 32> segments_{};  // Each twice as long as the last, so that no chunk ever moves.

  alignas(64) std::mutex adding_;
  uint32_t size_ = 0;
  std::deque<Index> indices_;  // A reader may still be in an old one.
  std::vector<Pages> storage_;
};

class Compressor {
 public:
  explicit Compressor(size_t words);

  /// A tree is a state's words, then each level of numbers. Its last word is the key.
  size_t treeWords() const { return treeWords_; }

  /// The key of a state. `tree` is scratch. Chunks that the state shares with the tree `like`, if there is one, are not
  /// looked up.
  Word keyOf(const Word* state, const Word* like, Word* tree, const Budget& budget) {
    for (size_t i = 0; i < words_; ++i) tree[i] = state[i];
    for (size_t i = words_; i < treeWords_; ++i) tree[i] = like ? like[i] : 0;
    for (const Node& node : nodes_) {
      if (like && ((tree[node.first] ^ like[node.first]) | (tree[node.last] ^ like[node.last])) == 0) continue;
      node.number.write(tree, node.table->numberOf({tree[node.first], tree[node.last]}, budget));
    }
    return tree[treeWords_ - 1];
  }

  void unpack(Word key, Word* tree) const {
    tree[treeWords_ - 1] = key;
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
      const ChunkTable::Chunk& chunk = (*node->table)[node->number.bits(tree)];
      tree[node->first] = chunk[0];
      tree[node->last] = chunk[1];
    }
  }

  /// Finds the keys of several states at once, so that their cache misses overlap. For one thread.
  class Batch {
   public:
    static constexpr size_t kMost = 128;

    explicit Batch(Compressor& compressor);
    /// Gives its copy of the state, which may still be changed. The tree `like` must last until `flush`.
    Word* add(const Word* state, const Word* like) {
      Word* const tree = &trees_[size_ * treeWords_];
      for (size_t i = 0; i < treeWords_; ++i) tree[i] = i < words_ ? state[i] : like[i];
      likes_[size_++] = like;
      return tree;
    }
    bool isFull() const { return size_ == room_; }
    /// Writes a key for each state, in order, and gives how many.
    size_t flush(Word* keys, const Budget& budget);

   private:
    Compressor& compressor_;
    const size_t words_;
    const size_t treeWords_;
    const size_t room_;
    size_t size_ = 0;
    std::vector<Word> trees_;
    std::array<const Word*, kMost> likes_;
  };

 private:
  struct Node {
    uint32_t first;  // The words of its chunk, which may be one and the same.
    uint32_t last;
    Field number;
    ChunkTable* table;
  };

  size_t words_;
  size_t treeWords_;
  std::vector<Node> nodes_;  // Each after those whose numbers it holds.
  std::deque<ChunkTable> tables_;
};

}  // namespace fsmcheck::search
