#include "base/work_slice.hpp"

#include <algorithm>
#include <atomic>
#include <ctime>

#include <pthread.h>

namespace fsmcheck {
namespace {

thread_local std::atomic<double> chargedSeconds = 0;

clockid_t clockOfThisThread() {
  clockid_t clock = CLOCK_MONOTONIC;
#ifndef __APPLE__
  pthread_getcpuclockid(pthread_self(), &clock);
#endif
  return clock;
}

double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

}  // namespace

WorkSlice::WorkSlice(const Budget& parent, double seconds) : budget_(&parent) {
  const auto used = [clock = clockOfThisThread(), charged = &chargedSeconds] { return secondsOn(clock) + *charged; };
  timer_ = std::thread([this, used, end = used() + seconds, done = done_.get_future()] {
    constexpr double kShortestWait = 0.005;
    for (double left = 0; (left = end - used()) > 0;) {
      const std::chrono::duration<double> wait(std::max(left, kShortestWait));
      if (done.wait_for(wait) == std::future_status::ready) return;
    }
    budget_.cancel();
  });
}

void WorkSlice::charge(double seconds) { chargedSeconds = chargedSeconds + seconds; }

WorkSlice::~WorkSlice() {
  done_.set_value();
  timer_.join();
}

}  // namespace fsmcheck
