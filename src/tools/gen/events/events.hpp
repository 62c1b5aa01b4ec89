// An event-driven machine: a function for each event, which carries out a step of the system.
#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "fsmcheck/gen.hpp"
#include "model/model.hpp"
#include "system/execution.hpp"
#include "system/system.hpp"

namespace fsmcheck::gen {

/// `suite` is for the test program. Throws InputError for a number that does not fit 64 bits.
std::vector<GeneratedFile> eventDrivenFiles(const std::string& specPath, const model::Model& model,
                                            const System& system, const std::vector<Path>& suite,
                                            const GenOptions& options, Diagnostics& diagnostics);

}  // namespace fsmcheck::gen
