// What the builder took each name for.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "base/source.hpp"

namespace fsmcheck::model {

/// A use is known by the start and the length of the expression that it ends, as `x` ends `M.x`, and by its text.
using Resolutions = std::map<std::tuple<const Source*, uint32_t, uint32_t, std::string>, Place>;

}  // namespace fsmcheck::model
