// The names that XState itself gives to the events of timeouts and invocations, as they stand in a program's logs.
// They hold for any machine with `priority xstate`, whatever file it was read from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fsmcheck::xstate {

struct OwnEvent {
  /// What a spec may call it, the likeliest first. None if XState does not send an event of that type.
  std::vector<std::string> names;
  /// Whether the type holds a state's id.
  bool namesState = false;
};

OwnEvent readOwnEvent(std::string_view type);

}  // namespace fsmcheck::xstate
