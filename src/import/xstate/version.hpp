// Tells which version of XState a machine is written for. They share most of their syntax but not its meaning.
#pragma once

#include "import/xstate/chart.hpp"

namespace fsmcheck::xstate {

/// `dialect` is `v4`, `v5`, or empty to go by the machine's own text and, where that leaves it open, by package.json.
Version versionOf(const Definition& definition, const Chart& chart, const std::string& dialect, Sources& sources);

}  // namespace fsmcheck::xstate
