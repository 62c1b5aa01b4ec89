// The reachable states and the steps between them, each step with its firings and the transitions that it takes.
// Those are read off the firings, since a signal for each row of a large table would not fit in a state.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "system/execution.hpp"
#include "system/system.hpp"
#include "tools/cover/tour/network.hpp"

namespace fsmcheck::search {

class StepGraph {
 public:
  /// A search that is the same on every run. Past its limit it leaves the last nodes with no edges.
  enum class Extent : uint8_t {
    Starts,
    EveryTransition,  // It stops soon after each has been taken.
    EveryState,
  };

  /// The variables that `observed` reads can be asked for with `valueOf`. `system` must outlive it. If it tracks time,
  /// the graph is left empty.
  StepGraph(const System& system, std::vector<Term> observed, Extent extent, const Budget& budget);
  ~StepGraph();

  /// Its marks are the model's transitions. Those on a start are taken as it settles.
  const Network& network() const { return network_; }
  bool hasEveryStart() const { return hasEveryStart_; }
  /// Whether no start, state or step is left out.
  bool isWhole() const { return isWhole_; }
  Number valueOf(uint32_t node, uint32_t variable) const;
  Path pathOf(const Walk& walk) const;
  /// A path whose last step faults, if one was met.
  std::optional<Path> pathToFault() const;

 private:
  class Explorer;

  void store(Firing& firing);

  const System& system_;
  Network network_;
  std::vector<State> starts_;  // By edge.
  // A firing is its action, its index in `inputs_`, then its moves: a seventh of the room of a Firing.
  std::vector<uint32_t> firings_;
  std::vector<uint32_t> firingBounds_ = {0};  // By edge.
  std::vector<std::vector<std::pair<uint32_t, Number>>> inputs_ = {{}};
  bool hasEveryStart_ = false;
  bool isWhole_ = false;
  std::unique_ptr<Explorer> explorer_;
};

}  // namespace fsmcheck::search
