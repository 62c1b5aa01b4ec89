// Drops guesses that a start or a step refutes until the rest support each other (Flanagan and Leino's Houdini, 2001).
#pragma once

#include <span>
#include <vector>

#include "solver/certificate.hpp"

namespace fsmcheck {

/// The indices of the largest set of guesses that is inductive where the lemmas hold.
std::vector<size_t> inductiveSubset(const Relation& relation, std::span<const Lemma> lemmas,
                                    std::span<const Term> guesses, SolverKind kind, const Budget& budget);

}  // namespace fsmcheck
