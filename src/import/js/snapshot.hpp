// XState works out all the values of an `assign` before it stores any, while the statements of an action see each
// other's effects. So reads are marked with the snapshot that they mean, and a finished block is rewritten to keep them
// right: by the order of its statements where it can be, else through copies.
#pragma once

#include <string>

#include "import/js/logic.hpp"

namespace fsmcheck::js {

class Data;

/// Reads a variable as it was when a block began. Blocks that nest count from 1, and 0 is the present.
ExprPtr readAt(unsigned snapshot, const std::string& variable, Place place);

enum class Order : uint8_t { Fixed, Free };

/// Removes that snapshot's marks from the block that it began.
Block resolveSnapshot(Block block, unsigned snapshot, Order order, Data& data);

}  // namespace fsmcheck::js
