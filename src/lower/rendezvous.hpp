// Makes a send on a `sync` channel and its receiving one move.
#pragma once

#include "model/model.hpp"
#include "system/system.hpp"

namespace fsmcheck {

/// Replaces each move that sends on a `sync` channel by one for each move of another machine that receives the message,
/// and removes the actions in which those stood alone. Throws InputError for a send that cannot be paired so.
void joinRendezvous(const model::Model& model, System& system);

}  // namespace fsmcheck
