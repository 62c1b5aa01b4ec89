// Eliminating "some value exists" by trying a few symbolic values (virtual substitution, after Loos and Weispfenning
// for reals and Cooper for integers).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "term/walk.hpp"

namespace fsmcheck {

/// Whether a leaf has finitely many values.
inline bool isFinite(Term leaf) { return leaf.sort() != Sort::Real && leaf.range().isBounded(); }
/// How many values a leaf has, if it is a Bool or a bounded Int with at most `most`.
std::optional<uint64_t> countValues(Term leaf, uint64_t most);

/// Every value of such a leaf, in order.
std::vector<Number> valuesOf(Term leaf);
/// Each way to give the leaves constants. A leaf that would make those more than `most` is left out.
std::vector<TermMap<Term>> settingsOf(std::span<const Term> leaves, uint64_t most);

struct TestPoints {
  std::vector<Term> values;  // Free of the leaf. One may lie outside the leaf's range, and is then to be skipped.
  /// Whether each way in which the leaf can make the conditions true or false, one of the values does too.
  bool complete = true;
};

/// The values of `leaf` at which the comparisons within `conditions` change, and one between each two.
TestPoints testPoints(Term leaf, std::span<const Term> conditions);

/// Whether some value of the leaves, each in its range, makes `condition` true. Throws Undecided where a leaf with many
/// values occurs in a product, a divisor or the like, or where the result would be huge.
Term exists(std::span<const Term> bound, Term condition);

}  // namespace fsmcheck
