// Finds the part of a query's formula that a counterexample makes false.
#pragma once

#include <optional>

#include "check/loaded_spec.hpp"
#include "fsmcheck/trace.hpp"
#include "system/enabledness.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

/// `witness` refutes the `check`, and `ends` says whether no step can follow it. Throws Undecided.
std::optional<Failure> failureOf(const LoadedSpec& spec, const model::Query& query, const Execution& witness, bool ends,
                                 Enabledness enabledness);

}  // namespace fsmcheck
