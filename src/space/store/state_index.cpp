#include "space/store/state_index.hpp"

#include "base/budget.hpp"
#include "space/store/hash.hpp"

namespace fsmcheck::search {

std::pair<uint32_t, bool> StateIndex::add(const Word* state) {
  const Word hash = hashWords(state, words_);
  size_t at = hash >> shift_;
  for (; slots_[at] != 0; at = (at + 1) & (slots_.size() - 1)) {
    const uint32_t index = static_cast<uint32_t>(slots_[at]) - 1;
    if ((slots_[at] ^ hash) >> 32 == 0 && sameWords(state, (*this)[index], words_)) return {index, false};
  }
  slots_[at] = hash >> 32 << 32 | ++size_;
  states_.insert(states_.end(), state, state + words_);
  if (size_ > slots_.size() / 3 * 2) grow();
  return {size_ - 1, true};
}

void StateIndex::grow() {
  if (shift_ == 32) throw Undecided("there are too many states to number");
  const std::vector<Word> old = std::exchange(slots_, std::vector<Word>(2 * slots_.size()));
  --shift_;
  for (const Word slot : old) {
    if (slot == 0) continue;
    size_t at = slot >> shift_;
    while (slots_[at] != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace fsmcheck::search
