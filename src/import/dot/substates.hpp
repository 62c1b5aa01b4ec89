// The statecharts that Stateless draws: a cluster holds a state's substates, and a label lists its actions.
#pragma once

#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "import/core/chart.hpp"
#include "import/core/label_reader.hpp"
#include "import/dot/roles.hpp"

namespace fsmcheck::dot {

/// Reads the `entry / a` and `exit / a` lines of a state's label, and says whether there were any.
bool addDescription(Chart& chart, Chart::Id state, std::string_view label, LabelReader& labels);

class Substates {
 public:
  explicit Substates(Chart& chart) : chart_(chart) {}

  /// Nests the chart's states. `states` gives each node's.
  void read(const Graph& graph, const Roles& roles, const std::vector<Chart::Id>& states, LabelReader& labels,
            Doubts& doubts);

  /// Whether the state has a superstate or substates.
  bool isNested(Chart::Id state) const { return chart_.parent(state) != Chart::kTop || defaults_.contains(state); }

  bool hasSubstates(Chart::Id state) const { return defaults_.contains(state); }

  /// Stateless neither exits nor enters a superstate on the way between it and one of its substates.
  void keepSuperstateActive(syntax::Transition& transition, Chart::Id from, Chart::Id to) const;

 private:
  Chart& chart_;
  absl::flat_hash_map<Chart::Id, Chart::Id> defaults_;  // What entering each superstate enters.
};

}  // namespace fsmcheck::dot
