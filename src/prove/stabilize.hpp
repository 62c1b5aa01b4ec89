// Liveness by what must come to rest, after the stabilizing constraints of Claessen and Sörensson (2012).
//
// What can only fall stops changing sooner or later. From then on the steps that change it do not happen, so something
// else can only fall, and so on. What is at rest is true for ever or false for ever, and each case is followed until
// some fairness demand cannot be met. Every question is about one step, so the number of states does not matter.
#pragma once

#include <span>
#include <vector>

#include "solver/certificate.hpp"

namespace fsmcheck {

/// Empty if it finds none.
std::vector<Inference> argueAgainstEndlessRuns(const Relation& relation, std::span<const Lemma> lemmas, SolverKind kind,
                                               const Budget& budget);

}  // namespace fsmcheck
