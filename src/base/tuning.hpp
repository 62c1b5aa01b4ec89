// Every number that decides how the engines spend their effort. None bears on what a verdict means: another value makes
// an answer come sooner, later or not at all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fsmcheck::tuning {}  // namespace fsmcheck::tuning
