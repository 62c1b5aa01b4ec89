// Signals, and leaving the process.
#pragma once

#include <atomic>

#include "cli/command.hpp"

namespace fsmcheck::cli {

/// Makes a closed pipe or a limit on file size fail the write, so that it can be reported, and makes Ctrl-C set
/// `interrupted()`. If even the watchdog has not ended the process a second after that, or at a second Ctrl-C, it ends.
void handleSignals();

const std::atomic<bool>& interrupted();

/// Ends the process without freeing anything or waiting for any thread. Under a sanitizer it returns instead, so that
/// tear-down is checked too.
void leaveAtOnce(Exit exit);

}  // namespace fsmcheck::cli
