// A goal's terms, with all that a location or an edge decides filled in. What is left reads clocks and Enabled, and the
// leaves that are the business of a later search.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "space/expander.hpp"

namespace fsmcheck::zones {

/// A node of a decision diagram over the clock comparisons and Enabled atoms of some terms. Equal terms have one node.
struct Residual {
  std::vector<Term> terms;
  Term atom;  // Null if they have none left.
  mutable std::array<const Residual*, 2> branches = {};

  bool isFalse() const { return terms[0].isFalse(); }
};

class Residuals {
 public:
  const Residual* of(std::vector<Term> terms);
  /// What is left where the residual's atom has that value.
  const Residual* given(const Residual& residual, bool value);
  const Residual* withLatches(const Residual& residual, const std::vector<bool>& latches);

 private:
  absl::node_hash_map<std::vector<Term>, Residual> known_;
  absl::flat_hash_map<std::pair<const Residual*, std::vector<bool>>, const Residual*> withLatches_;
};

/// Makes the residuals of some terms.
class Reader {
 public:
  using Values = absl::FunctionRef<Number(Term)>;

  /// `readsLatches` says whether a location has the values of the latches.
  Reader(std::vector<Term> terms, bool readsLatches);

  /// The parts that it fills in, which a space must observe, and compile before it expands anything.
  std::span<const Term> parts() const { return parts_; }
  void compile(search::Space& space);

  /// From what the expander has in its frame. `valueOf` gives a term's value there.
  const Residual* read(Residuals& residuals, search::Expander& frame, Values valueOf);
  const Residual* read(Residuals& residuals, Values valueOf);

 private:
  const Residual* filledIn(Residuals& residuals);

  std::vector<Term> terms_;
  std::vector<Term> parts_;
  std::vector<search::Entry> programs_;  // For the parts that are conditions.
  std::vector<Number> values_;
  absl::flat_hash_map<std::vector<Number>, const Residual*> byValues_;
  const Residual* only_ = nullptr;  // Where there are no parts.
};

}  // namespace fsmcheck::zones
