// Answers the `equiv` queries of a spec.
#pragma once

#include "check/loaded_spec.hpp"

namespace fsmcheck::equiv {

/// Fills in the verdict of `result`, and all that goes with it. Throws InputError.
void answerDeclared(const LoadedSpec& spec, const model::Query& query, const Question& question,
                    const SolveOptions& options, Result& result);

}  // namespace fsmcheck::equiv
