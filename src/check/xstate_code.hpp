// Leads from a machine of the model back to the XState code that it was read from.
#pragma once

#include <cstdint>
#include <vector>

#include "check/loaded_spec.hpp"
#include "syntax/xstate_code.hpp"

namespace fsmcheck {

/// Null for a machine of another format.
const syntax::XstateCode* xstateCodeOf(const LoadedSpec& spec, const model::Machine& machine);

/// For each transition of the model, the one in `code` that it stands for. Null for those of other machines, and those
/// that the reader added.
std::vector<const syntax::XstateCode::Transition*> writtenTransitions(const model::Model& model, uint32_t machine,
                                                                      const syntax::XstateCode& code);

}  // namespace fsmcheck
