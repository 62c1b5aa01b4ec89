// What is drawn as a state but stands for arrows: the dynamic transitions of Stateless, and "any state".
#pragma once

#include "import/core/doubts.hpp"
#include "import/mermaid/diagram.hpp"

namespace fsmcheck::mermaid {

/// Replaces each dynamic transition by arrows that go straight from its source to its destinations.
void passDecisions(Diagram& diagram, Doubts& doubts);

/// Makes the arrows out of "any state" leave the composite state that they are drawn in, or else every plain state.
void expandAnyStates(Diagram& diagram, Doubts& doubts);

}  // namespace fsmcheck::mermaid
