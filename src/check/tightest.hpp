// By how much a deadline is missed, or could be tightened.
#pragma once

#include "check/loaded_spec.hpp"
#include "portfolio/portfolio.hpp"

namespace fsmcheck {

/// Adds `tightest` and a note to the result of a query whose `claims`, each one deadline, have passed or failed
/// together. It says nothing where they are of both kinds, or where the budget runs out.
void addTightestBound(const LoadedSpec& spec, Portfolio& portfolio, std::span<const Formula> claims,
                      const Budget& budget, Result& result);

}  // namespace fsmcheck
