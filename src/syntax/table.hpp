// The transitions that a tree holds as text.
#pragma once

#include <cstdint>

#include <absl/functional/function_ref.h>

#include "syntax/tree.hpp"

namespace fsmcheck::syntax {

/// Of a spec: as they are written, and again with one for each source and event.
constexpr uint64_t kMaxTransitions = 5'000'000;

/// Whether only a statechart can have this transition.
bool needsChart(const Transition& transition);

/// Parses the rows one at a time. Each lives only as long as the call that gets it.
void forEachRow(const Table& table, absl::FunctionRef<void(Transition&)> visit);
/// The body's own transitions, in order, however it holds them.
void forEachTransition(const Body& body, absl::FunctionRef<void(const Transition&)> visit);

/// Moves the rows of each machine's table into its `transitions`.
void readTables(File& file);

}  // namespace fsmcheck::syntax
