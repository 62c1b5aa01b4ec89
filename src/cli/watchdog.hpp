// Makes --timeout, --memory and Ctrl-C hold whatever the work is doing. Work stops itself as a rule, and the command
// then goes on. If it overruns, the watchdog has the command write what it knows, and ends the process.
#pragma once

#include <functional>
#include <mutex>
#include <string>

#include "cli/command.hpp"
#include "fsmcheck/options.hpp"

namespace fsmcheck::cli {

/// Watches from a thread of its own for as long as it lives. With no limit given, that starts only once the work has
/// gone on for a while. There may be one at a time.
class Watchdog {
 public:
  explicit Watchdog(const SolveOptions& limits);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();
};

/// While this is held the watchdog waits, and no time counts against the work. Hold it to write, to wait for the user,
/// or to change anything that last words read.
[[nodiscard]] std::unique_lock<std::recursive_mutex> holdWatchdog();

/// While one lives, it is what the watchdog calls, on its own thread, with the reason. It gives the exit code.
class LastWords {
 public:
  using Say = std::function<Exit(const std::string& reason)>;

  explicit LastWords(Say say);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

 private:
  Say earlier_;
};

}  // namespace fsmcheck::cli
