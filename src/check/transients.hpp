// Transient states: those that a statechart enters and leaves within one step, so that no position of a trace has them.
#pragma once

#include <optional>
#include <vector>

#include "check/loaded_spec.hpp"
#include "portfolio/portfolio.hpp"

namespace fsmcheck {

/// A state that a query names, and that some step or start passes through.
struct Transient {
  uint32_t machine = 0;
  uint32_t state = 0;
  Place place;  // In the query.
  bool atStart = false;
};

/// Looks as far as the query's bound. `portfolio` is of the spec's system. Throws Undecided.
std::vector<Transient> transientsOf(const LoadedSpec& spec, const model::Query& query, Portfolio& portfolio,
                                    const SolveOptions& options, const Budget& budget);

/// The query as it would read if the state also held at the position just after it is passed through. Nothing if it
/// stands where that cannot be said, as in a `count`.
std::optional<model::Query> countingPasses(const LoadedSpec& spec, const model::Query& query,
                                           const Transient& transient);

}  // namespace fsmcheck
