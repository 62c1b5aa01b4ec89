// How a spec is read, and how much work its questions may take.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace fsmcheck {

struct LoadOptions {
  std::map<std::string, std::string> constants;  ///< Name to expression, in place of the spec's `const`.
  std::map<std::string, std::string> imports;    ///< Import name to file, in place of the spec's `import`.
  std::map<std::string, std::string> unsaved;    ///< Path to text, in place of what that file holds.

  // For foreign files.
  std::string machine;  ///< Which one, where the file holds several.
  std::vector<std::string> initial;
  std::vector<std::string> accepting;
  std::string dialect;    ///< Of a DOT file: `gv2fsm`, `learned` or `drawn`. Of XState: `v4` or `v5`.
  std::string stopState;  ///< Of a gv2fsm graph: where `SIGINT` leads from each state that has a self-loop.
};

enum class EngineChoice : uint8_t {
  Auto,
  Explicit,
  Smt,
  Sat,
  All,  ///< Hears every engine out, and throws std::logic_error if two disagree.
  Bdd,  ///< Decision diagrams.
};

/// Work that cannot be finished, thrown where there is no result that could say "unknown". `what()` says why, as in
/// "out of time".
class Undecided : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// How far the work on one question has come.
struct Progress {
  std::string question;
  double seconds = 0;
  uint64_t states = 0;                   ///< Visited by search.
  std::optional<uint64_t> clearedSteps;  ///< No witness has this many steps or fewer.
};

/// What one engine spent on one goal of a question.
struct EngineStats {
  std::string question;
  std::string engine;        ///< Its technique, as in `induction`.
  double seconds = 0;        ///< The length of its turns, times the threads that it had in them.
  uint64_t states = 0;       ///< Visited by search.
  uint64_t memoryBytes = 0;  ///< The most that memory had grown during its turns. Engines that share a turn share that.
  std::string outcome;       ///< What it found, or why it stopped.
};

struct SolveOptions {
  EngineChoice engine = EngineChoice::Auto;
  std::optional<double> timeoutSeconds;  ///< For each question.
  std::optional<uint64_t> memoryBytes;   ///< By default, most of what the process may have.
  unsigned jobs = 0;                     ///< Threads; 0 is one for each core that the process may use.
  bool shortest = false;                 ///< Insist on a shortest witness.
  bool certificates = false;             ///< Keep each proof's check as SMT-LIB text.
  /// Once this is true, from any thread or a signal handler, the work stops and what is open is unknown.
  const std::atomic<bool>* interrupt = nullptr;
  /// Called a few times a second during long work, on the thread that asked.
  std::function<void(const Progress&)> onProgress;
  /// Called for each engine that has worked on a goal, on the thread that asked.
  std::function<void(const EngineStats&)> onStats;
  /// For all the work together, where `timeoutSeconds` starts anew with each question.
  std::optional<std::chrono::steady_clock::time_point> deadline;
};

}  // namespace fsmcheck
