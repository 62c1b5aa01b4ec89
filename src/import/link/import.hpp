// Reads a file of any supported format into a syntax tree.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck {

/// Reads `source` by its extension and merges in what it imports, so that the tree has no imports left. Warnings and
/// notes go to `diagnostics`; errors are thrown as an InputError.
Imported readSpec(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);
/// The same for a file that has been read already.
Imported linkSpec(Imported imported, const Source& source, const LoadOptions& options, Sources& sources,
                  Diagnostics& diagnostics);

}  // namespace fsmcheck
