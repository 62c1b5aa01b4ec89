// The graphs that Python's package `transitions` draws, with either backend.
#pragma once

#include "fsmcheck/options.hpp"
#include "import/dot/graph.hpp"
#include "syntax/tree.hpp"

namespace fsmcheck::dot {

/// Throws InputError.
syntax::File readPythonGraph(const syntax::Name& name, const Graph& graph, const LoadOptions& options, Doubts& doubts);

}  // namespace fsmcheck::dot
