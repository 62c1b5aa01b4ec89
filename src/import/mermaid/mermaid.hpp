// Mermaid state diagrams, alone or in Markdown.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::mermaid {

Imported read(const Source& source, const LoadOptions& options, Diagnostics& diagnostics);

}  // namespace fsmcheck::mermaid
