#pragma once

#include <memory>

#include "engine/engine.hpp"

namespace fsmcheck {

/// Proves a condition on states out of reach, in a flat system whose variables are small. It finds no witnesses.
std::unique_ptr<Engine> makeBackwardProver(const System& system);

}  // namespace fsmcheck
