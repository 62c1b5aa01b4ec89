// Keeps a reader's own bookkeeping out of what is shown.
#pragma once

#include "fsmcheck/trace.hpp"
#include "model/model.hpp"

namespace fsmcheck {

/// Removes the columns of the variables that a reader added.
void dropAddedColumns(const model::Model& model, Trace& trace);

}  // namespace fsmcheck
