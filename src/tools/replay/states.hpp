// The states that a saved trace records, as demands on the spec's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "check/loaded_spec.hpp"
#include "system/execution.hpp"
#include "tools/replay/record.hpp"

namespace fsmcheck::logs {

struct StateDemand {
  std::vector<std::pair<uint32_t, Number>> slots;
  std::vector<std::pair<uint32_t, std::vector<uint32_t>>> charts;  // A statechart, and its active leaves in order.
  std::optional<Number> time;

  bool isMetBy(const model::Model& model, const State& state) const;
  /// A value that was chosen from too many to list is solved for. `step` is a step term that must hold of a step from
  /// `from`; with no `from` it is a start that is wanted.
  std::optional<Execution> solve(const LoadedSpec& spec, const State* from, Term step) const;
};

class StateReader {
 public:
  explicit StateReader(const model::Model& model);

  /// Throws InputError for a value that the spec does not have. Names that it does not have are passed over.
  StateDemand read(const RecordedState& recorded);

  /// The first name that was passed over.
  std::string stranger;

 private:
  const model::Model& model_;
  absl::flat_hash_map<std::string_view, uint32_t> columns_;              // The machines, then the variables.
  std::vector<absl::flat_hash_map<std::string_view, uint32_t>> states_;  // By machine.
};

}  // namespace fsmcheck::logs
