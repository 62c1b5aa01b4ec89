// The suite for every transition, with each choice that its tests make.
#pragma once

#include <functional>

#include "fsmcheck/cover.hpp"
#include "system/execution.hpp"

namespace fsmcheck {

/// As `cover`, but each test goes to `onPath`.
Coverage coverWithPaths(const Spec& spec, const SolveOptions& options, const std::function<void(const Path&)>& onPath);

}  // namespace fsmcheck
