// Sends each kind of query to what answers it.
#pragma once

#include "check/asker.hpp"

namespace fsmcheck {

/// `asker` was made for `spec` and `options`, and `query` comes from `queryOf(spec, question)`.
Result answerQuery(Asker& asker, const LoadedSpec& spec, const model::Query& query, const Question& question,
                   const SolveOptions& options);

}  // namespace fsmcheck
