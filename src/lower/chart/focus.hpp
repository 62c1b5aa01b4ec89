// A statechart's configuration, given that one state is active. Whatever follows from that is a constant, which is how
// most of a step is worked out here rather than during search.
#pragma once

#include <span>
#include <vector>

#include "model/chart.hpp"
#include "system/system.hpp"
#include "term/walk.hpp"

namespace fsmcheck::chart {

using model::Chart;

class Focus {
 public:
  /// With kNone for `state` the machine has not started, and no state is active.
  Focus(const model::Model& model, const model::Machine& machine, uint32_t state);

  const model::Model& model() const { return model_; }
  const model::Machine& machine() const { return machine_; }
  const Chart& chart() const { return *machine_.chart; }
  Terms& terms() const { return *model_.terms; }
  uint32_t state() const { return state_; }

  /// With that state in focus, if it lies within this one.
  Focus narrowedTo(uint32_t state) const;
  /// Adds to what is known.
  void assume(Term leaf, Term value) { known_[leaf] = value; }
  const TermMap<Term>& known() const { return known_; }
  Term simplify(Term term) const { return substitute(term, known_); }

  Term isActive(uint32_t state) const;
  Term valueOf(const Chart::Region& region) const;
  /// The children of an active state that may be active.
  std::span<const uint32_t> children(uint32_t state) const;

 private:
  const model::Model& model_;
  const model::Machine& machine_;
  uint32_t state_;
  std::vector<uint32_t> path_;  // From `state_` up to the root.
  TermMap<Term> known_;
};

}  // namespace fsmcheck::chart
