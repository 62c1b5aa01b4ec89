// How far each machine is from some of its states, if guards and other machines are ignored.
#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/distances.hpp"
#include "system/system.hpp"

namespace fsmcheck::search {

class ControlGraph {
 public:
  explicit ControlGraph(const System& system);

  /// Whether only the targets of moves change the variable.
  bool isControl(uint32_t variable) const { return sources_.contains(variable); }
  /// For each value of a control variable, the fewest firings to one where `condition` holds. That reads nothing else.
  std::vector<uint32_t> distances(uint32_t variable, Term condition) const;
  /// Control variables in different groups never change in one firing, so their distances add up.
  uint32_t groupOf(uint32_t variable) const;

 private:
  /// By variable and target: the sources of the moves that lead there, with kNone for every source.
  absl::flat_hash_map<uint32_t, std::vector<std::vector<uint32_t>>> sources_;
  std::vector<uint32_t> leaders_;
};

}  // namespace fsmcheck::search
