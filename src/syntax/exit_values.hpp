// The events of a JADE machine, which are the integers that its states' behaviours end with.
// They are no matter for the reader alone, since a machine that is converted to .fsm keeps them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace fsmcheck::jade {

/// Stands for every integer that no transition names.
constexpr std::string_view kOtherEvent = "other";

/// The integer that an event such as `-1` or `ACLMessage.AGREE` stands for.
std::optional<int32_t> exitValueOf(std::string_view event);

}  // namespace fsmcheck::jade
