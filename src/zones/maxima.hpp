// Which constants each clock may be compared with before it is next assigned, by the state of each machine (Behrmann,
// Bouyer, Fleury and Larsen 2003). A clock that has none is left out of the zones there.
#pragma once

#include <span>
#include <vector>

#include "zones/skeleton.hpp"
#include "zones/zone.hpp"

namespace fsmcheck::zones {

/// The number as a time, with -1 for any that is negative. Throws Undecided if it is too large.
int64_t timeOf(const Number& number);

/// The limit on that clock, where its bound has that value.
Limit limitAt(uint32_t clock, const ClockLimit& limit, const Number& bound);

/// Raises `maxima` to cover the others, and returns whether they changed.
bool raise(Maxima& maxima, const Maxima& other);
/// Throws Undecided if the limit's bound may be too large.
Maxima maximaOf(const ClockLimit& limit);

struct ClockMaxima {
  using Entries = std::vector<std::pair<uint32_t, Maxima>>;  // By the clock's variable.

  struct OfControl {
    uint32_t variable = 0;
    std::vector<Entries> byValue;
  };

  explicit ClockMaxima(const Skeleton& skeleton);

  std::vector<OfControl> controls;
  Entries everywhere;
  int64_t smallest = kLargestTime;  // Of the constants above 0.
};

}  // namespace fsmcheck::zones
