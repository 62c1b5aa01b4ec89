// What an XState or SCXML machine never uses, once for its cause.
#pragma once

#include <cstdint>
#include <span>

#include "tools/lint/linter.hpp"

namespace fsmcheck {

/// Reports each of the machine's dead transitions and unreachable states that no other explains, with the states that
/// it cuts off. The survey has proved them so.
void reportByCause(Linter& linter, uint32_t machine, std::span<const uint32_t> states,
                   std::span<const uint32_t> transitions);

}  // namespace fsmcheck
