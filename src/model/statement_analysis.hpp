// What can be told of statements without running them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "model/model.hpp"

namespace fsmcheck::model {

/// What may come out differently if the turns of a loop run in another order, for a message. Nothing if it is plain
/// that nothing does: each slot is changed by one turn and read by no other, or only ever accumulated.
std::optional<std::string> orderDependence(std::span<const std::vector<Statement>> turns, const Model& model);

using ChannelTest = absl::FunctionRef<bool(const Channel&)>;

/// The first of them, at any depth, that sends on such a channel; or null.
const Statement* findSend(std::span<const Statement> statements, const Model& model, ChannelTest isWanted);

/// Whether, if the statements start to run, `demand` holds at each send on such a channel. Throws InputError if that
/// depends on a free choice.
Term holdsAtSends(std::span<const Statement> statements, const Model& model, ChannelTest isWanted,
                  absl::FunctionRef<Term(const Statement& send)> demand);

}  // namespace fsmcheck::model
