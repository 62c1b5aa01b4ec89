// The table of file formats.
#pragma once

#include "fsmcheck/formats.hpp"
#include "import/core/imported.hpp"

namespace fsmcheck {

/// Reads one file by its extension, leaving its imports unread. A foreign file gives one machine, which declares its
/// own events.
Imported readFormat(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);

}  // namespace fsmcheck
