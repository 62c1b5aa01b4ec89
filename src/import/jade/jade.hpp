// JADE's FSMBehaviour, read from the Java calls that build it.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::jade {

/// Superclasses and constants are read, through `sources`, from the Java files around this one.
Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);
std::vector<Listed> list(const Source& source, Sources& sources);

}  // namespace fsmcheck::jade
