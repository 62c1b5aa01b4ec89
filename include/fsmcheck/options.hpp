// How a spec is read, and how much work its questions may take.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fsmcheck {

struct LoadOptions {
  std::map<std::string, std::string> constants;  ///< Name to expression, in place of the spec's `const`.
  std::map<std::string, std::string> imports;    ///< Import name to file, in place of the spec's `import`.

  // For foreign files.
  std::string machine;  ///< Which one, where the file holds several.
  std::vector<std::string> initial;
  std::vector<std::string> accepting;
  std::string dialect;    ///< Of a DOT file: `gv2fsm`, `learned` or `drawn`. Of XState: `v4` or `v5`.
  std::string stopState;  ///< Of a gv2fsm graph: where `SIGINT` leads from each state that has a self-loop.
};

enum class EngineChoice : uint8_t { Auto, Explicit, Smt, Sat };

/// How far the work on one question has come.
struct Progress {
  std::string question;
  double seconds = 0;
  uint64_t states = 0;                   ///< Visited by search.
  std::optional<uint64_t> clearedSteps;  ///< No witness has this many steps or fewer.
};

struct SolveOptions {
  EngineChoice engine = EngineChoice::Auto;
  std::optional<double> timeoutSeconds;  ///< For each question.
  std::optional<uint64_t> memoryBytes;   ///< By default, most of what the machine has.
  unsigned jobs = 0;                     ///< Threads; 0 is one for each core.
  bool shortest = false;                 ///< Insist on a shortest witness.
  bool certificates = false;             ///< Keep each proof's check as SMT-LIB text.
  /// Once this is true, from any thread or a signal handler, the work stops and what is open is unknown.
  const std::atomic<bool>* interrupt = nullptr;
  /// Called a few times a second during long work, on the thread that asked.
  std::function<void(const Progress&)> onProgress;
};

}  // namespace fsmcheck
