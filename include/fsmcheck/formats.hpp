// The formats that a spec may have.
#pragma once

#include <string>

namespace fsmcheck {

/// Whether the path's extension, in any case, is that of a format which `Spec::load` reads.
bool hasSpecExtension(const std::string& path);

}  // namespace fsmcheck
