// Reads an XState machine, of version 5 or 4, from TypeScript, JavaScript or JSON. The code is never run.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::xstate {

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);
/// In the order in which `LoadOptions::machine` numbers them.
std::vector<Listed> list(const Source& source, Sources& sources);

}  // namespace fsmcheck::xstate
