// IC3, or property-directed reachability (Bradley, 2011; Eén, Mishchenko and Brayton, 2011).
#pragma once

#include <vector>

#include "engine/symbolic/symbolic_engine.hpp"

namespace fsmcheck {

/// It builds on the lemmas, which must be inductive. On a finite relation it always comes to an answer.
Finding runIc3(const Task& task, std::vector<Lemma> lemmas, SolverKind kind);

}  // namespace fsmcheck
