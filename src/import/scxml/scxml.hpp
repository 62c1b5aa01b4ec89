// Reads a W3C SCXML document. The code of any data model but ECMAScript is unknown.
#pragma once

#include "import/core/imported.hpp"

namespace fsmcheck::scxml {

Imported read(const Source& source, const LoadOptions& options, Sources& sources, Diagnostics& diagnostics);
/// None for XML of another kind.
std::vector<Listed> list(const Source& source, Sources& sources);

}  // namespace fsmcheck::scxml
