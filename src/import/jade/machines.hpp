// The FSMBehaviours that a Java file builds.
#pragma once

#include <vector>

#include "import/jade/origins.hpp"
#include "syntax/expression.hpp"

namespace fsmcheck::jade {

struct Machine {
  syntax::Name name;
  /// A `new`, for the object that it makes; or a class, for each of its objects but none of its subclasses'.
  Node object;
};

/// The class of the main file that inherits, from another file, the code with this `new`. Null if there is none.
Node heirOf(Program& program, Node object);

/// In the order of the text.
std::vector<Machine> findMachines(Program& program, Tracer& tracer);

}  // namespace fsmcheck::jade
