// The events that a machine's TypeScript types declare, and what their payloads hold.
#pragma once

#include "import/js/data.hpp"
#include "import/xstate/definition.hpp"

namespace fsmcheck::xstate {

/// Declares the payloads' cells and returns the events' names. A field whose type is not understood stays open.
std::vector<syntax::Name> declareEvents(const Definition& definition, js::Evaluator& evaluator, js::Data& data);

}  // namespace fsmcheck::xstate
