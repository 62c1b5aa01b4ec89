// From a question to the goals that answer it.
#pragma once

#include "check/loaded_spec.hpp"
#include "system/monitor.hpp"

namespace fsmcheck {

/// The query that a question asks, with its overrides and defaults applied: `expect` is set, and so is a run's `steps`.
/// Throws InputError.
model::Query queryOf(const LoadedSpec& spec, const Question& question);

/// A witness of the query. For a run that is a trace of the full length; for the others a fault counts too.
Goal witnessGoal(const System& system, Enabledness& enabledness, const model::Query& query);

/// For a run that has no trace of the full length: a shorter one that ends. It needs a bound above 0.
Goal endingEarly(Goal fullLength, Enabledness& enabledness);

/// The formula that a query evaluates at the first position.
Formula claimOf(const model::Query& query);

}  // namespace fsmcheck
