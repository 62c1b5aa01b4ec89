// A proof by induction that no witness exists, in a form that can be checked without the engine that found it.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "solver/relation.hpp"
#include "solver/solver.hpp"

namespace fsmcheck {

/// A state term that holds at the start, and after each step from a state where it and the lemmas before it hold.
struct Lemma {
  Term holds;
  SolverKind solver = SolverKind::Sat;  // The one for which that is easy to see.
};

struct Certificate {
  std::shared_ptr<const Relation> relation;
  std::vector<Lemma> lemmas;
  /// Nothing is bad at a run's first `depth` positions, nor, where the lemmas hold, after that many that are not bad.
  uint32_t depth = 0;
  SolverKind solver = SolverKind::Sat;
};

}  // namespace fsmcheck
