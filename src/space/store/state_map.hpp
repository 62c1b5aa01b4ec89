// A word for each key, shared by the threads of a depth-first search.
#pragma once

#include <array>
#include <atomic>
#include <shared_mutex>

#include "space/store/hash.hpp"
#include "space/store/pages.hpp"

namespace fsmcheck::search {

class StateMap {
 public:
  explicit StateMap(const Budget& budget);

  /// One thread's use of the map. The map grows only while every visitor is away or within `reserve`.
  class Visitor {
   public:
    explicit Visitor(StateMap& map) : map_(map), lock_(map.growing_) {}
    Visitor(const Visitor&) = delete;
    Visitor& operator=(const Visitor&) = delete;
    ~Visitor() { map_.reserved_ -= room_; }

    /// The key's word, which is 0 at first. It is valid until the next call of any member.
    std::atomic_ref<Word> at(Word key, const Budget& budget) {
      if (room_ == 0) [[unlikely]]
        reserve(budget);
      if (key == 0) [[unlikely]] {
        map_.hasZero_.store(true, std::memory_order_relaxed);
        return std::atomic_ref(map_.ofZero_);
      }
      for (size_t place = map_.homeOf(key);; place = (place + 2) & (map_.table_.size() - 1)) {
        Word* const slot = map_.table_.data() + place;
        Word found = std::atomic_ref(slot[0]).load(std::memory_order_relaxed);
        if (found == 0 && std::atomic_ref(slot[0]).compare_exchange_strong(found, key, std::memory_order_relaxed)) {
          --room_;
          found = key;
        }
        if (found == key) return std::atomic_ref(slot[1]);
      }
    }
    void prefetch(Word key) const { __builtin_prefetch(map_.table_.data() + map_.homeOf(key)); }

    /// Lets the map grow while `work` is done, and before going on if it needs to. Call it every millisecond or so.
    template <class Work>
    void away(const Budget& budget, Work&& work) {
      lock_.unlock();
      work();
      map_.growIfFull(budget);
      lock_.lock();
    }

   private:
    void reserve(const Budget& budget);

    StateMap& map_;
    std::shared_lock<std::shared_mutex> lock_;
    size_t room_ = 0;  // How many keys it may add before it must reserve more.
  };

  /// The number of keys, and the room that visitors have reserved for more.
  uint64_t size() const { return reserved_ + (hasZero_ ? 1 : 0); }

 private:
  size_t homeOf(Word key) const { return hashWords(&key, 1) >> shift_ << 1; }
  void growIfFull(const Budget& budget);

  Pages table_;  // A key, then its word.
  unsigned shift_;
  Word ofZero_ = 0;  // In the table, that key would pass for an empty slot.
  std::atomic<bool> hasZero_ = false;
  alignas(64) std::shared_mutex growing_;
  std::atomic<uint64_t> reserved_ = 0;
  std::atomic<uint64_t> capacity_;
};

}  // namespace fsmcheck::search
