// Reads a W3C SCXML document with the null or the ECMAScript data model.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::scxml {

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);

}  // namespace fsmcheck::scxml
