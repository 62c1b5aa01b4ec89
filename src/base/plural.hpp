// Counts in messages.
#pragma once

#include <cstdint>
#include <string>

namespace fsmcheck {

/// "1 step", "2 steps".
inline std::string plural(uint64_t count, const std::string& noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace fsmcheck
