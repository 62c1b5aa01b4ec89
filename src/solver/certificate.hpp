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

/// One step of an argument that no fair infinite run exists. Each adds to what is known of every step that comes late
/// enough in such a run, until there can be no such step.
struct Inference {
  enum class Rule : uint8_t {
    Sinks,    // `term` cannot resist, so it comes to rest.
    Suppose,  // `term` is at rest, and is taken to hold until the next dead end. After that it is known not to.
    Starves,  // The demand is never met. That is a dead end, unless the demand has a way out.
    Stuck,    // No step is possible: a dead end.
  };
  Rule rule = Rule::Stuck;
  Term term;
  uint32_t demand = 0;
};

/// A step term: the measure, a Bool or a number that is `after` next, rises or falls in a way that could go on for
/// ever.
Term resists(Term measure, Term after);

struct Certificate {
  std::shared_ptr<const Relation> relation;
  std::vector<Lemma> lemmas;
  /// Nothing is bad at a run's first `depth` positions, nor, where the lemmas hold, after that many that are not bad.
  uint32_t depth = 0;
  SolverKind solver = SolverKind::Sat;
  /// For a relation with endless runs. It relies on the lemmas, and must come to a dead end with nothing supposed.
  std::vector<Inference> argument;
  SolverKind argumentSolver = SolverKind::Sat;
};

}  // namespace fsmcheck
