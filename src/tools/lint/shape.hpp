// Where a machine's arrows lead, whatever their guards say.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace fsmcheck {

/// The state and those around it, innermost first.
std::vector<uint32_t> lineage(const model::Machine& machine, uint32_t state);

/// The states that entering `target` may make active, with some to spare: those around it and within it, and all that
/// lie in the regions beside them.
std::vector<uint32_t> activeWith(const model::Machine& machine, uint32_t target);

/// Every state that a transition names as a target.
std::vector<uint32_t> targetsOf(const model::Model& model, uint32_t transition);

/// For each state, whether arrows lead there from where `leaves` are active.
std::vector<bool> statesAfter(const model::Model& model, uint32_t machine, std::span<const uint32_t> leaves);

/// Whether it is a statechart's final state, at any depth.
bool isFinal(const model::Machine& machine, uint32_t state);

/// Whether a statechart stops once this state is done.
bool isFinishing(const model::Machine& machine, uint32_t state);

/// Whether being in this state is, or is a part of, being where the machine may stop.
bool isEnding(const model::Machine& machine, uint32_t state);

}  // namespace fsmcheck
