// The dynamic transitions of Stateless, which it draws as choices.
#pragma once

#include "import/core/doubts.hpp"
#include "import/mermaid/diagram.hpp"

namespace fsmcheck::mermaid {

/// Replaces each by arrows that go straight from its source to its destinations.
void passDecisions(Diagram& diagram, Doubts& doubts);

}  // namespace fsmcheck::mermaid
