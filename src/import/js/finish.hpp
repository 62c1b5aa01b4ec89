// The last steps of importing a statechart that has code, which are the same for every format.
#pragma once

#include "base/diagnostics.hpp"
#include "import/js/data.hpp"

namespace fsmcheck::js {

/// Throws an InputError if a chart has too many transitions. A wildcard counts once for each event that it takes.
void checkTransitionCount(size_t count, Place place);

/// The event that stands for every event which a chart does not name.
inline const std::string kAnyOtherEvent = "*";

/// Makes a file of the machine: declares its data, and adds a note for each free choice. `onEachEvent` ends the action
/// of every transition that has an event.
syntax::File finishChart(syntax::Machine machine, const Block& onEachEvent, Data& data, Diagnostics& diagnostics);

}  // namespace fsmcheck::js
