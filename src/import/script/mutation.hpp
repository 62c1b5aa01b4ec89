// Code may change a machine's data in place, as in `context.count++`, and the machine then sees the change.
#pragma once

#include "import/script/data.hpp"

namespace fsmcheck::script {

/// Makes any value of the variables that a function, or one that it names, may change in place. Objects are not told
/// apart: a write to a property may be to any field of that name.
Block mutationsOf(const Value& function, Program& program, Data& data);

}  // namespace fsmcheck::script
