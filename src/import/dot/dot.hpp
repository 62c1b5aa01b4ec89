// Graphviz graphs as state machines: gv2fsm's, learned models, and those drawn by hand or by Stateless.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::dot {

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace fsmcheck::dot
