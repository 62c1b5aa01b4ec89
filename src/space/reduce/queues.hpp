// Sending to a fifo channel and receiving from it change the same variables, and yet they commute wherever the channel
// is neither empty nor full, so long as no machine reads its size.
//
// A send to a full channel may be a fault, which taking a receive early could hide. So a receive goes first there only
// if the sends of a whole run are known to fit. That is guessed from random walks, and then checked by counting them.
#pragma once

#include <vector>

#include "system/system.hpp"

namespace fsmcheck::search {

struct Queue {
  uint32_t collection = 0;
  uint32_t size = 0;  // The first of its variables.
  uint32_t end = 0;
  int64_t capacity = 0;
  int64_t mostSent = 0;        // In one firing.
  std::vector<bool> receives;  // By action. No such action sends to it.
  /// Whether all that its senders can do, they can do after a receive too.
  bool mayReceiveFirst = false;
};

/// The channels whose two ends can be told apart.
std::vector<Queue> queuesOf(const System& system);

/// Adds a variable that counts the sends to a queue, and a fault where they pass its capacity.
void countSends(System& system, const Queue& queue);

}  // namespace fsmcheck::search
