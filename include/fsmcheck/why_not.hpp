// Why a query found no trace.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct WhyNot {
  std::optional<uint64_t> steps;    ///< Another bound with which there is a trace.
  std::vector<Diagnostic> reasons;  ///< To be read in order. One that has a line points at a transition or a guard.
};

/// For a question whose verdict is `None`. It gives up after about two seconds, with what it has, which may be nothing.
WhyNot whyNot(const Spec& spec, const Question& question, const SolveOptions& options = {});

}  // namespace fsmcheck
