#include "space/effort.hpp"

#include <utility>

#include "base/memory.hpp"

namespace fsmcheck::search {

void Effort::spend(uint64_t count) {
  constexpr uint64_t kCheckEvery = 1 << 10;
  constexpr uint64_t kWeighEvery = 1 << 16;
  if (count > steps) throw Undecided("there are too many states for a short search");
  steps -= count;
  if ((unchecked += count) < kCheckEvery) return;
  budget->check();
  if ((unweighed += std::exchange(unchecked, 0)) < kWeighEvery) return;
  unweighed = 0;
  budget->require(doubles ? residentBytes() : 0);
}

}  // namespace fsmcheck::search
