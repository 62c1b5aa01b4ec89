// Sets of states of a system with small variables, as boxes: for some variables, the values that each may have.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/container/inlined_vector.h>

#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck::backward {

/// A bit for each value of a variable, from its lowest.
using Values = uint64_t;

struct Side {
  uint32_t variable;
  Values values;  // Never none, and never all.
};

/// In order of variable.
using Box = absl::InlinedVector<Side, 8>;

/// Each box of `as` with each of `bs`. Throws Undecided if there are very many.
std::vector<Box> intersect(const std::vector<Box>& as, const std::vector<Box>& bs);
bool liesWithin(const Box& inner, const Box& outer);

class Boxes {
 public:
  static constexpr uint64_t kMostValues = 64;

  explicit Boxes(const System& system) : system_(system) {}

  uint32_t countOf(uint32_t variable) const;
  Values allOf(uint32_t variable) const { return ~Values{0} >> (kMostValues - countOf(variable)); }
  Number valueOf(uint32_t variable, uint32_t index) const;
  uint32_t indexOf(uint32_t variable, const Number& value) const;

  /// Exactly the states in which a condition holds. Throws Undecided if that takes very many boxes.
  const std::vector<Box>& of(Term condition);
  /// That `value` is one of those that a side allows.
  Term allows(const Side& side, Term value) const;
  Term termOf(const Box& box) const;

 private:
  std::vector<Box> expand(Term condition);

  const System& system_;
  absl::flat_hash_map<Term, std::unique_ptr<const std::vector<Box>>> known_;
};

}  // namespace fsmcheck::backward
