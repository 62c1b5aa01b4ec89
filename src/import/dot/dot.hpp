// Graphviz graphs as state machines: gv2fsm's, learned models, TLC's dumps, and those drawn by hand, by Stateless or
// by Python's `transitions`.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::dot {

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace fsmcheck::dot
