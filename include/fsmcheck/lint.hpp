// Design faults that need no query to find.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct Finding {
  std::string rule;  ///< As in `deadlock`; docs/lint.md lists them.
  Diagnostic diagnostic;
  std::optional<Trace> trace;  ///< One that shows it, or
  std::string proof;           ///< how it is known that there is none.
};

struct Lint {
  std::vector<Finding> findings;   ///< In the order of their lines.
  std::vector<Finding> undecided;  ///< What was neither found nor ruled out within the limits.
};

/// `options.timeoutSeconds` is for the whole search.
Lint lint(const Spec& spec, const SolveOptions& options = {});

}  // namespace fsmcheck
