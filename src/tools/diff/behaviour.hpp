// Compares two versions of one machine.
#pragma once

#include "fsmcheck/diff.hpp"

namespace fsmcheck::diffs {

/// Fills in the status, edits, words and reason of `result`.
void compareVersions(const Spec& before, const Spec& after, const SolveOptions& options, MachineDiff& result);

}  // namespace fsmcheck::diffs
