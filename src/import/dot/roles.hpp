// Tells a graph's dialect, its states from its markers, and where it starts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fsmcheck/options.hpp"
#include "import/dot/graph.hpp"

namespace fsmcheck::dot {

enum class Dialect : uint8_t { Gv2fsm, Learned, Drawn, Python, Tlc };

/// The one that the options name, or that the graph's producer gives away. Throws InputError.
std::optional<Dialect> statedDialect(const Graph& graph, const LoadOptions& options);

enum class Role : uint8_t {
  State,
  Start,          // Points at an initial state.
  SubstateStart,  // Stateless's `cluster_S-init`: points at the state that S starts in.
  AnyState,       // Its edges leave every state of its cluster.
  Decoration,     // A legend, or a node that only steers the layout.
};

struct Roles {
  Dialect dialect = Dialect::Drawn;
  std::vector<Role> nodes;
  std::vector<uint32_t> initial;  // Nodes. Empty only if the options name the initial states.
};

/// Throws InputError.
Roles assignRoles(const Graph& graph, const LoadOptions& options, Doubts& doubts);

/// The id of the state that a SubstateStart node belongs to.
std::string_view ownerOfSubstateStart(const Node& node);

}  // namespace fsmcheck::dot
