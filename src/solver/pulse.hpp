// Minding a budget from an inner loop.
#pragma once

#include <cstdint>

#include "base/budget.hpp"

namespace fsmcheck {

/// One beat stands for about a microsecond of work and a few hundred bytes.
class Pulse {
 public:
  explicit Pulse(const Budget& budget) : budget_(budget) {}

  /// Throws Undecided soon after the budget stops or the memory runs out.
  void beat() {
    if (++beats_ % 256 != 0) return;
    budget_.check();
    if (beats_ % 32768 == 0) budget_.require(0);
  }

 private:
  const Budget& budget_;
  uint32_t beats_ = 0;
};

}  // namespace fsmcheck
