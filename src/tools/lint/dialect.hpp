// The words in which a machine's author knows it.
#pragma once

#include <cstdint>
#include <string>

#include "model/model.hpp"

namespace fsmcheck {

enum class Dialect : uint8_t { Spec, Xstate, Scxml };

/// Diagrams and JADE have no words of their own for what lint finds, and go with the spec's.
Dialect dialectOf(const model::Machine& machine);

/// Of an XState or SCXML machine: `the transition on 'GO' in 'idle'`, `the onDone of 'loading'`.
std::string transitionInWords(const model::Model& model, uint32_t transition);

}  // namespace fsmcheck
