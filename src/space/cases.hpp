// Splits a firing into cases that need no inputs, by putting values into its terms and folding them again.
//
// An input that the guard fixes, as `v == n` does, is replaced by what it must equal. One that nothing reads is left
// out. Only the rest take each of their values, one input at a time, so a value that ends the guard ends the splitting.
// Variables can be split on too: with its index known, an array's element is a plain variable.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include "term/walk.hpp"

namespace fsmcheck::search {

/// `leaf` takes `value` if `when` holds. The leaf is a variable, a signal, or an input that a search observes.
struct Update {
  Term leaf;
  Term value;
  Term when;
};

/// Input leaves, each with its value as a term over the state. Any other input has its default.
using Inputs = std::vector<std::pair<Term, Term>>;

struct Case {
  /// Variables with a value each. These are plain data, so that a large table costs no terms.
  using Values = absl::InlinedVector<std::pair<uint32_t, int64_t>, 4>;

  Values before;  // What they must have, besides the guard.
  Values after;   // What they are given, besides the updates.
  Term guard;
  Term failure;  // Where the firing faults.
  std::vector<Update> updates;
  Inputs inputs;

  /// What the failure and the updates read.
  std::vector<Term> effectTerms() const;
};

/// The term that `input` must equal for `guard` to hold, or null if no conjunct says so.
Term valueFixedBy(Term guard, Term input);

class CaseSplitter {
 public:
  using Take = absl::FunctionRef<void(const Case&)>;

  /// Gives cases that between them lead wherever `whole` does. It takes from `room` for each value tried, and gives
  /// false if that runs out.
  bool splitInputs(const Case& whole, int64_t& room, Take take);
  /// Gives cases of which just one holds wherever `whole` does. It has no inputs left.
  void splitVariables(const Case& whole, Take take);

 private:
  bool splitFurther(const Case& whole, int64_t& room, Take take);
  void splitVariables(const Case& whole, uint64_t room, Take take);
  Case withValue(const Case& whole, Term leaf, Term value);

  absl::flat_hash_set<std::vector<Term>> seen_;  // The cases of the firing in hand.
  int64_t rebuilt_ = 0;                          // Terms, in all.
};

}  // namespace fsmcheck::search
