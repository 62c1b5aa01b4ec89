// Terms that read clocks. A clock is a real leaf that starts at 0 and has no upper end, which no other variable is.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "term/term.hpp"

namespace fsmcheck {

inline Term clockLeaf(Terms& store, Role role, uint32_t index) { return store.leaf(role, index, Sort::Real, {0, {}}); }

/// The most that a clock may be compared with or assigned, which keeps every sum of bounds within a word.
constexpr int64_t kLargestTime = 1'000'000'000'000;

/// `clock <= bound`, or `clock < bound` if it is strict. With `isUpper` false it is the negation of that.
struct ClockLimit {
  Term clock;
  Term bound;  // It reads no clock.
  bool strict = false;
  bool isUpper = true;

  ClockLimit operator!() const { return {clock, bound, strict, !isUpper}; }
  Term toTerm() const;
};

/// The limit that a comparison by `<` or `<=`, or its negation, puts on one clock. Nothing for any other term.
std::optional<ClockLimit> limitOf(Term condition);

/// The same term, with each clock that is chosen by a condition or an index taken out of the choice, and with no clock
/// compared by `==`. If it uses clocks as the language allows, they then occur only in limits.
Term isolateClocks(Term term);

/// Whether the number may be a clock's value, and does not merely depend on how one compares.
bool carriesClock(Term number);

/// The comparisons within isolated terms that are limits, innermost first.
std::vector<Term> clockAtoms(std::span<const Term> roots);

}  // namespace fsmcheck
