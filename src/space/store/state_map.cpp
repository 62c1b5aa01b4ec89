#include "space/store/state_map.hpp"

#include <bit>
#include <mutex>

namespace fsmcheck::search {
namespace {

constexpr size_t kFirstMapSlots = 2048;

uint64_t capacityOf(const Pages& table) { return table.size() / 2 / 4 * 3; }

}  // namespace

StateMap::StateMap(const Budget& budget)
    : table_(2 * kFirstMapSlots, budget),
      shift_(64 - std::countr_zero(kFirstMapSlots)),
      capacity_(capacityOf(table_)) {}

void StateMap::Visitor::reserve(const Budget& budget) {
  constexpr size_t kRoom = 512;
  const uint64_t reserved = map_.reserved_ += kRoom;
  while (reserved > map_.capacity_) away(budget, [] {});
  room_ = kRoom;
}

void StateMap::growIfFull(const Budget& budget) {
  if (reserved_ <= capacity_) return;
  const std::unique_lock lock(growing_);
  if (reserved_ <= capacity_) return;
  const size_t words = table_.size() * (table_.size() < Pages::kHugeWords ? 4 : 2);
  const Pages old = std::exchange(table_, Pages(words, budget));
  shift_ = 64 - std::countr_zero(words / 2);
  Word* const table = table_.data();
  for (size_t from = 0; from < old.size(); from += 2) {
    if (const Word key = old.data()[from]; key != 0) {
      size_t place = homeOf(key);
      while (table[place] != 0) place = (place + 2) & (words - 1);
      table[place] = key;
      table[place + 1] = old.data()[from + 1];
    }
    if ((from + 2) % Pages::kHugeWords == 0) old.release(from + 2 - Pages::kHugeWords);
  }
  capacity_ = capacityOf(table_);
}

}  // namespace fsmcheck::search
