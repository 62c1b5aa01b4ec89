#include "base/brake.hpp"

#include <cerrno>
#include <csignal>

#include <poll.h>

namespace fsmcheck {
namespace {

thread_local Brake* fitted = nullptr;

void nap(int /*signal*/) {
  constexpr int kMostMilliseconds = 50;
  const int error = errno;
  for (int napped = 0; napped < kMostMilliseconds && Brake::isOn(); ++napped) poll(nullptr, 0, 1);
  errno = error;
}

bool takeSignal() {
  struct sigaction action {};
  if (sigaction(SIGURG, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return false;
  action.sa_handler = nap;
  action.sa_flags = SA_RESTART;
  return sigaction(SIGURG, &action, nullptr) == 0;
}

}  // namespace

Brake::Zone::Zone() {
  if (fitted) fitted->inZone_ = true;
}

Brake::Zone::~Zone() {
  if (fitted) fitted->inZone_ = false;
}

void Brake::fit() {
  thread_ = pthread_self();
  fitted = this;
}

void Brake::hold() {
  held_ = true;
  if (!inZone_) return;
  static const bool hasSignal = takeSignal();
  if (hasSignal) pthread_kill(thread_, SIGURG);
}

bool Brake::isOn() { return fitted && fitted->held_; }

}  // namespace fsmcheck
