// Constraints as SMT-LIB text, for any solver to read.
#pragma once

#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "solver/solver.hpp"

namespace fsmcheck {

/// One problem: its declarations, its assertions and its `check-sat`.
class Script final : public Assertions {
 public:
  void add(Term condition) override { assertions_.push_back(condition); }
  /// `nameOf` need not give different leaves different names.
  std::string text(absl::FunctionRef<std::string(Term leaf)> nameOf) const;

 private:
  std::vector<Term> assertions_;
};

}  // namespace fsmcheck
