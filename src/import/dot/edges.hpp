// Turns the edges that a file has into those that its picture shows, or that its producer means.
#pragma once

#include <optional>

#include "import/dot/roles.hpp"

namespace fsmcheck::dot {

/// Merges a strict graph's edges, drops notes and TLC's edges that are no steps, and leads edges past bends,
/// Stateless's decisions and the points that stand for clusters. Afterwards an edge has a `fromCluster` only if it
/// leaves all of it.
void resolveEdges(Graph& graph, std::optional<Dialect> dialect, Doubts& doubts);

}  // namespace fsmcheck::dot
