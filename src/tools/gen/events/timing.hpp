// The part of an event-driven machine that lets time pass, for a system that tracks it.
#pragma once

#include <string>

#include "tools/gen/events/steps.hpp"

namespace fsmcheck::gen {

/// Whether `advance` takes the entry's step: it has no event, or is a timeout whose time the code knows.
bool isSpontaneous(const Layout& layout, const Layout::Entry& entry);

/// Adds `keeps_invariants`, and the public functions that set the time and say when the machine next needs to run.
void addTiming(Layout& layout, Steps& steps);

}  // namespace fsmcheck::gen
