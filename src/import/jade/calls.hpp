// Follows the code that builds an FSMBehaviour, and the code that may change it later.
#pragma once

#include "import/jade/machines.hpp"
#include "import/jade/operations.hpp"

namespace fsmcheck::jade {

Behaviour readBehaviour(Program& program, Tracer& tracer, const Machine& machine);

}  // namespace fsmcheck::jade
