// What is true of the state while a promise is owed, as that a process still waits while it is never to be served.
#pragma once

#include <span>

#include "prove/symbolic_engine.hpp"

namespace fsmcheck {

/// For a TraceGoal. It is inductive where `lemmas` hold.
Lemma lemmaOfPromises(const Task& task, std::span<const Lemma> lemmas, SolverKind kind, const Budget& budget);

}  // namespace fsmcheck
