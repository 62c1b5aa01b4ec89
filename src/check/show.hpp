// Expressions that are given as text, and their values along a trace.
#pragma once

#include <string>
#include <vector>

#include "check/loaded_spec.hpp"
#include "fsmcheck/trace.hpp"
#include "model/value.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

/// An expression of any type over one state.
class StateExpression {
 public:
  /// `spec` must outlive it. Throws InputError.
  StateExpression(const LoadedSpec& spec, std::string text);

  /// The name `(fault)` where it faults.
  Value valueIn(const State& state) const;
  ShownExpression along(const Execution& execution) const;

 private:
  const System* system_;
  std::string text_;
  model::Value value_;
};

std::vector<StateExpression> stateExpressions(const LoadedSpec& spec, const std::vector<std::string>& texts);

}  // namespace fsmcheck
