// What a pass takes on trust about foreign code.
#pragma once

#include "check/loaded_spec.hpp"

namespace fsmcheck {

/// All that the spec's readers assume, as notes.
std::vector<Diagnostic> everyAssumption(const LoadedSpec& spec);

/// Those on which it may depend that the query has no witness.
std::vector<Diagnostic> assumptionsBehind(const LoadedSpec& spec, const model::Query& query);

}  // namespace fsmcheck
