// Works out the Java expressions that name states and events, without running anything.
#pragma once

#include <cstdint>
#include <optional>

#include "import/jade/frames.hpp"
#include "import/jade/operations.hpp"

namespace fsmcheck::jade {

Constant evaluate(Program& program, Bound bound);

/// The values of `i` in a loop such as `for (int i = 0; i < 3; i++)`: from `first` by `step`, up to but not `end`.
struct Count {
  int64_t first;
  int64_t end;
  int64_t step;
};
std::optional<Count> countOf(Program& program, Bound loop);

}  // namespace fsmcheck::jade
