// Holding a thread still, and limiting its work.
#include <csignal>
#include <thread>

#include "base/brake.hpp"
#include "base/work_slice.hpp"
#include "support/catch.hpp"

namespace fsmcheck {
namespace {

using namespace std::chrono_literals;

TEST_CASE("waiting uses none of a slice of work, and working uses it up") {
  const Budget whole;
  const WorkSlice slice(whole, 0.05);
  std::this_thread::sleep_for(150ms);
  CHECK_FALSE(slice.budget().stopped());
  while (!slice.budget().stopped()) {
  }
  CHECK_FALSE(whole.stopped());
}

TEST_CASE("a slice of work stops with its parent") {
  Budget whole;
  const WorkSlice slice(whole, 1000);
  whole.cancel();
  CHECK(slice.budget().stopped());
}

TEST_CASE("a brake breaks into a call within a zone, and keeps the thread from going on") {
  Brake brake;
  std::atomic<bool> isOut = false;
  std::chrono::steady_clock::duration spent{};
  std::thread worker([&] {
    brake.fit();
    const Brake::Zone zone;
    // Only this call lets the signal in, and only a signal ends it.
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    const auto start = std::chrono::steady_clock::now();
    sigsuspend(&usual);
    spent = std::chrono::steady_clock::now() - start;
    isOut = true;
  });
  for (; !isOut; std::this_thread::sleep_for(5ms)) brake.hold();
  worker.join();
  CHECK(spent >= 50ms);
  CHECK_FALSE(Brake::isOn());
}

}  // namespace
}  // namespace fsmcheck
