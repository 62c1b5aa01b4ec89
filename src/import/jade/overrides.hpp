// What a machine's classes do to FSMBehaviour's own rules.
#pragma once

#include "import/jade/operations.hpp"
#include "import/jade/program.hpp"

namespace fsmcheck::jade {

/// Records the overridden methods that can be allowed for. Throws an InputError for any other, and if a superclass of
/// `object`, a class or a `new`, is not found.
void readOverrides(Program& program, Node object, Behaviour& behaviour);

}  // namespace fsmcheck::jade
