#include "cli/process.hpp"

#include <csignal>
#include <cstdlib>
#include <string_view>

#include <sys/time.h>
#include <unistd.h>

#include "base/worker.hpp"

namespace fsmcheck::cli {
namespace {

std::atomic<bool> wasInterrupted = false;

void cutOff(int /*signal*/) {
  constexpr std::string_view kMessage = "\nerror: interrupted\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  std::_Exit(static_cast<int>(Exit::Undecided));
}

void interrupt(int signal) {
  if (wasInterrupted.exchange(true)) cutOff(signal);
  const itimerval grace{.it_value = {.tv_usec = 950'000}};
  setitimer(ITIMER_REAL, &grace, nullptr);
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void handleSignals() {
  handle(SIGPIPE, SIG_IGN);
  handle(SIGXFSZ, SIG_IGN);
  handle(SIGALRM, cutOff);
  handle(SIGINT, interrupt);
}

const std::atomic<bool>& interrupted() { return wasInterrupted; }

void leaveAtOnce([[maybe_unused]] Exit exit) {
#ifndef FSMCHECK_SANITIZED
  endWorkers();
  std::_Exit(static_cast<int>(exit));
#endif
}

}  // namespace fsmcheck::cli

#ifdef FSMCHECK_SANITIZED
// Graphviz's layout and the font libraries below it never free some of what they allocate.
extern "C" const char* __lsan_default_suppressions() { return "leak:libgvc\nleak:libfontconfig\nleak:libglib\n"; }
extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
#endif
