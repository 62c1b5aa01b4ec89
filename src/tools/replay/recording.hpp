// The runs of a log, in the spec's numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/replay/states.hpp"

namespace fsmcheck::logs {

struct Observation {
  bool isSilent = false;
  uint32_t event = kNone;  // kNone too for one that the spec does not know.
  std::vector<Number> arguments;
  bool hasOutputs = false;
  std::vector<uint32_t> outputs;  // In order; kNone for one that the spec does not know.
  std::optional<StateDemand> after;
  std::optional<Number> time;  // Since the start.
  bool mayBeWait = false;      // Time may just have passed. Unless it is silent too, that is all.
};

/// Why no step fits an observation.
struct Refusal {
  std::vector<State> states;             // Where the run is, with the silent steps that may come first.
  std::vector<std::string> vagueClocks;  // Those that have no one value in the first of these.
  std::string cause;                     // Empty unless it lies in the time.
  std::optional<Diagnostic> deadline;
};

/// A run, up to and with its first illegal step.
struct Recording {
  std::string name;
  std::optional<StateDemand> start;                        // With this, it shows its own silent steps.
  std::vector<std::pair<Observation, std::string>> steps;  // Each with its event as it is written.
  bool hasTime = false;
  std::optional<Diagnostic> staleness;  // Something in it that the spec does not have.
};

/// `document`, if it is given, is JSON that stands for the file's content. Throws InputError.
std::vector<Recording> readRecordings(const Spec& spec, const std::string& path,
                                      std::optional<std::string_view> document = std::nullopt);

}  // namespace fsmcheck::logs
