#pragma once

#include <cstdint>

namespace fsmcheck {

/// Whether a reduction must pay for itself. Tests use them all on systems that are too small for that.
enum class Reducing : uint8_t { WhereWorthwhile, Always };

}  // namespace fsmcheck
