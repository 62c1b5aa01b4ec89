// What a machine's TypeScript types declare: its events with their payloads, its input and its context.
#pragma once

#include "import/js/data.hpp"
#include "import/xstate/definition.hpp"

namespace fsmcheck::xstate {

/// The event whose payload has the machine's `input`.
inline const std::string kInput = "xstate.init";

/// Declares the cells' types and returns the events' names. A field whose type is not understood stays open.
std::vector<syntax::Name> declareEvents(const Definition& definition, js::Evaluator& evaluator, js::Data& data);

}  // namespace fsmcheck::xstate
