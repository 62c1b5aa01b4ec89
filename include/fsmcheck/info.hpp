// What a spec holds, and how large its reachable space is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fsmcheck/spec.hpp"

namespace fsmcheck {

struct MachineInfo {
  std::string name;
  std::vector<std::string> states;
  std::vector<std::string> initial;
  std::vector<std::string> terminal;
  std::vector<std::string> accepting;
  uint64_t transitions = 0;  ///< One that lists several sources or events counts once for each pair.
};

struct Info {
  std::string format;  ///< As in "fsm" or "DOT (learned model)".
  std::vector<MachineInfo> machines;
  std::vector<std::string> events;
  std::vector<std::string> outputs;
  std::vector<std::string> variables;
  std::vector<Diagnostic> freeChoices;  ///< Each `unknown`, with its text as the message.
  uint64_t states = 0;                  ///< Over all the machines, as is `transitions`.
  uint64_t transitions = 0;

  std::optional<uint64_t> reachable;  ///< Configurations: a state for each machine and a value for each variable.
  std::optional<uint64_t> depth;      ///< The most steps that any of them needs. Empty where time is tracked.
  std::string whyNotCounted;          ///< Where those two are missing.
};

/// With no timeout in `options`, it spends at most a few seconds on counting.
Info inspect(const Spec& spec, const SolveOptions& options = {});

/// The names of the constants in a spec's file and its imports, without the cost of loading it. Throws InputError.
std::vector<std::string> constantsOf(const std::string& path, const LoadOptions& options = {});

/// A warning for each event that is proved never to happen. It searches only briefly, so in a large spec it may miss
/// some.
std::vector<Diagnostic> warnOfUnusedEvents(const Spec& spec, const SolveOptions& options = {});

}  // namespace fsmcheck
