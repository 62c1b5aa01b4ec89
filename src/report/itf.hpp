// A trace in the Informal Trace Format, which Apalache, Quint and their model-based testers share (Apalache's ADR-015).
#pragma once

#include <string>

#include "fsmcheck/trace.hpp"

namespace fsmcheck::report {

/// Each state also holds the step that led to it, under the names that Quint uses. `source` is the spec's file.
std::string itfText(const Trace& trace, const std::string& source);

}  // namespace fsmcheck::report
