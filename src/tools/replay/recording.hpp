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
};

/// A run, up to and with its first illegal step.
struct Recording {
  std::string name;
  std::optional<StateDemand> start;                        // With this, it shows its own silent steps.
  std::vector<std::pair<Observation, std::string>> steps;  // Each with its event as it is written.
  std::optional<Diagnostic> staleness;                     // Something in it that the spec does not have.
};

/// `document`, if it is given, is JSON that stands for the file's content. Throws InputError.
std::vector<Recording> readRecordings(const Spec& spec, const std::string& path,
                                      std::optional<std::string_view> document = std::nullopt);

}  // namespace fsmcheck::logs
